package io.podmuster.rules.program;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;

/**
 * One command of a container, without wrappers such as {@code exec} and {@code python -m}.
 *
 * @param name the program's file name, or its Python module
 */
public record Invocation(String name, List<Word> arguments) {
  private static final Set<String> WRAPPERS = Set.of("exec", "env", "nohup", "time", "uv", "run");
  private static final Pattern ASSIGNMENT = Pattern.compile("\\w+=");
  private static final Pattern PYTHON = Pattern.compile("python[\\d.]*");
  private static final Pattern HOLDS_OPTIONS = Pattern.compile("ARG|FLAG|OPT|EXTRA|[@*]");

  /** Options that take no value. */
  private static final Pattern SWITCH =
      Pattern.compile("--((enable|disable|no|trust|enforce|use|skip|allow)-|headless|standalone)");

  /**
   * @param at the list item or script that holds it
   */
  public record Word(String text, Field at) {}

  static Invocation of(List<Word> words) {
    Work.spend(4L * words.size());
    int start = 0;
    while (start < words.size()
        && (WRAPPERS.contains(fileName(words.get(start)))
            || ASSIGNMENT.matcher(words.get(start).text()).lookingAt())) {
      start++;
    }
    if (start == words.size()) {
      return new Invocation("", List.of());
    }
    if (PYTHON.matcher(fileName(words.get(start))).matches()) {
      for (int i = start + 1; i + 1 < words.size() && words.get(i).text().startsWith("-"); i++) {
        if (words.get(i).text().equals("-m")) {
          start = i + 1;
          break;
        }
      }
    }
    return new Invocation(fileName(words.get(start)), words.subList(start + 1, words.size()));
  }

  private static String fileName(Word word) {
    return word.text().substring(word.text().lastIndexOf('/') + 1);
  }

  /** Whether it is a script, which may start anything. */
  public boolean isScript() {
    return name.endsWith(".sh")
        || (!arguments.isEmpty() && arguments.get(0).text().endsWith(".sh"));
  }

  /**
   * A launcher's own arguments, which end where those of the launched program begin.
   *
   * @param values how many values follow an option
   */
  Invocation beforeProgram(ToIntFunction<String> values) {
    Work.spend(arguments.size());
    int end = 0;
    while (end < arguments.size() && arguments.get(end).text().startsWith("-")) {
      String option = normal(arguments.get(end).text());
      end += 1 + (option.contains("=") ? 0 : values.applyAsInt(option));
    }
    // A variable in the program's place may hold more options.
    boolean open = end < arguments.size() && arguments.get(end).text().startsWith("$");
    return new Invocation(
        name, arguments.subList(0, Math.min(open ? end + 1 : end, arguments.size())));
  }

  /** The value of an option that has these spellings. The last one counts. */
  Optional<Word> option(String... spellings) {
    Work.spend((long) spellings.length * arguments.size());
    for (int i = arguments.size() - 1; i >= 0; i--) {
      Word word = arguments.get(i);
      if (!word.text().startsWith("-")) {
        continue;
      }
      int equals = word.text().indexOf('=');
      if (Arrays.asList(spellings)
          .contains(normal(equals < 0 ? word.text() : word.text().substring(0, equals)))) {
        return Optional.of(
            equals >= 0
                ? new Word(word.text().substring(equals + 1), word.at())
                : i + 1 < arguments.size() ? arguments.get(i + 1) : new Word("", word.at()));
      }
    }
    return Optional.empty();
  }

  boolean has(String... spellings) {
    return option(spellings).isPresent();
  }

  /** Whether a variable may add options, and so overrule those that can be seen. */
  boolean isOpenEnded() {
    Work.spend(arguments.size());
    for (int i = 0; i < arguments.size(); i++) {
      String text = arguments.get(i).text();
      String before = i == 0 ? "" : arguments.get(i - 1).text();
      boolean isValue =
          (before.startsWith("-")
                  && !before.contains("=")
                  && !SWITCH.matcher(normal(before)).lookingAt())
              || before.equals("serve");
      if (text.startsWith("$") && (!isValue || HOLDS_OPTIONS.matcher(text).find())) {
        return true;
      }
    }
    return false;
  }

  /** These programs take underscores for dashes. */
  private static String normal(String option) {
    return option.replace('_', '-');
  }
}
