package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Puts names and other programs' messages into lines. */
final class Texts {
  /** Puts worker-2 before worker-10. */
  static final Comparator<String> NATURAL =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  private static final int NAMES_SHOWN = 3;
  private static final int LONGEST_QUOTE = 300;
  private static final Pattern SENTENCE_END = Pattern.compile("(?<=[.?]) (?=[A-Z])");
  private static final Pattern PLAIN_WORD =
      Pattern.compile(
          "(?!(Kueue|Volcano|Kubernetes|Podmuster|Trainer|Flux|Ray|Job|Deployment)\\b)[A-Z][a-z]*\\b");

  private Texts() {}

  static String names(List<String> names) {
    return names.size() <= NAMES_SHOWN + 1
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, NAMES_SHOWN))
            + " and "
            + (names.size() - NAMES_SHOWN)
            + " more";
  }

  /** "8 nvidia.com/gpu". */
  static String amount(String resource, BigDecimal amount) {
    return Quantity.format(resource, amount) + " " + resource;
  }

  static String amounts(Resources resources) {
    return names(Lists.map(devicesFirst(resources), name -> amount(name, resources.get(name))));
  }

  /** The names, those of extended resources first, since they are what a user thinks in. */
  static List<String> devicesFirst(Resources resources) {
    return resources.amounts().keySet().stream()
        .sorted(Comparator.comparing(name -> !name.contains("/")))
        .toList();
  }

  /** "Job train". */
  static String title(Field object) {
    return object.get("kind").text() + " " + Meta.name(object);
  }

  /** Another program's message, cut short and without its full stop. */
  static String quote(String message) {
    String text = message.strip();
    if (text.length() > LONGEST_QUOTE) {
      return text.substring(0, LONGEST_QUOTE) + "…";
    }
    return text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
  }

  /** The first statement of a text, to go in the middle of a sentence. */
  static String clause(String sentences) {
    String first =
        quote(
            SENTENCE_END
                .splitAsStream(sentences)
                .filter(each -> !each.endsWith("?"))
                .findFirst()
                .orElse(sentences));
    return PLAIN_WORD.matcher(first).lookingAt()
        ? Character.toLowerCase(first.charAt(0)) + first.substring(1)
        : first;
  }
}
