package io.podmuster.rules.program;

import io.podmuster.json.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds the commands that a shell script is sure to reach, split into words. It leaves out those in
 * a branch, loop or function, and all that follows a here-document. Nothing is expanded.
 */
final class ShellScript {
  private static final Set<String> OPENING = Set.of("if", "case", "for", "while", "until", "{");
  private static final Set<String> CLOSING = Set.of("fi", "esac", "done", "}");
  private static final Set<String> CONTINUING = Set.of("then", "else", "elif", "do");

  /**
   * Commands that are run only for their outcome, so that what follows their {@code &&} is a
   * branch.
   */
  private static final Set<String> TESTS =
      Set.of("[", "[[", "test", "grep", "!", "command", "which");

  private final String text;
  private final List<List<String>> commands = new ArrayList<>();
  private final StringBuilder word = new StringBuilder();
  private List<String> words = new ArrayList<>();
  private int position;
  private int depth;
  private boolean isConditional;

  private ShellScript(String text) {
    this.text = text;
  }

  static List<List<String>> commandsOf(String text) {
    Work.spend(text.length() / 4);
    ShellScript script = new ShellScript(text);
    while (script.position < text.length() && !text.startsWith("<<", script.position)) {
      script.step();
    }
    script.endCommand();
    return script.commands;
  }

  private void step() {
    char c = text.charAt(position++);
    if (c == '\\') {
      readEscaped();
    } else if (c == '\'' || c == '"' || c == '`') {
      readQuoted(c);
    } else if (c == '(' && !word.isEmpty()) {
      readParentheses();
    } else if (c == '#' && word.isEmpty()) {
      int end = text.indexOf('\n', position);
      position = end < 0 ? text.length() : end;
    } else if (c == '|' && text.startsWith("|", position)) {
      position++;
      endCommand();
      isConditional = true;
    } else if (c == '&' && text.startsWith("&", position)) {
      position++;
      endWord();
      boolean guarded = isConditional || (!words.isEmpty() && TESTS.contains(words.get(0)));
      endCommand();
      isConditional = guarded;
    } else if (";&|\n()".indexOf(c) >= 0) {
      endCommand();
    } else if (Character.isWhitespace(c)) {
      endWord();
    } else {
      word.append(c);
    }
  }

  private void readEscaped() {
    if (position < text.length()) {
      char c = text.charAt(position++);
      if (c != '\n') {
        word.append(c);
      }
    }
  }

  private void readQuoted(char quote) {
    // Like $(...), a command in backquotes yields words that cannot be known.
    word.append(quote == '`' ? "$`" : "");
    while (position < text.length()) {
      char c = text.charAt(position++);
      if (c == quote) {
        return;
      } else if (c == '\\' && quote != '\'') {
        readEscaped();
      } else {
        word.append(c);
      }
    }
  }

  private void readParentheses() {
    word.append('(');
    for (int open = 1; open > 0 && position < text.length(); position++) {
      char c = text.charAt(position);
      open += c == '(' ? 1 : 0;
      open -= c == ')' ? 1 : 0;
      word.append(c);
    }
  }

  private void endWord() {
    if (word.isEmpty()) {
      return;
    }
    String ended = word.toString();
    word.setLength(0);
    if (ended.equals("{") || (words.isEmpty() && OPENING.contains(ended))) {
      depth++;
      words.clear();
    } else if (words.isEmpty() && CLOSING.contains(ended)) {
      depth--;
    } else if (!words.isEmpty() || !CONTINUING.contains(ended)) {
      words.add(ended);
    }
  }

  private void endCommand() {
    endWord();
    if (!words.isEmpty()) {
      if (depth == 0 && !isConditional) {
        commands.add(words);
      }
      words = new ArrayList<>();
      isConditional = false;
    }
  }
}
