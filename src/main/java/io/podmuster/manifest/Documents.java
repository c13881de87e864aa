package io.podmuster.manifest;

import java.util.List;
import java.util.Locale;

/**
 * The documents of a YAML or JSON text, with values as kubectl reads them.
 *
 * @param readable those that could be parsed, without the empty ones
 * @param unreadable what kept each of the others from being parsed
 */
public record Documents(List<Document> readable, List<InputProblem> unreadable) {
  public Documents {
    readable = List.copyOf(readable);
    unreadable = List.copyOf(unreadable);
  }

  /** Parses any text without throwing. */
  public static Documents parse(String text) {
    return parse(SourceText.of("", text));
  }

  public static Documents parse(SourceText source) {
    boolean namedJson = source.name().toLowerCase(Locale.ROOT).endsWith(".json");
    if (!namedJson && !looksLikeJson(source.text())) {
      return YamlReader.read(source);
    }
    Documents json = JsonReader.read(source);
    if (json.unreadable.isEmpty()) {
      return json;
    }
    // YAML in flow style starts the same way.
    Documents yaml = YamlReader.read(source);
    return yaml.unreadable.isEmpty() || !namedJson ? yaml : json;
  }

  private static boolean looksLikeJson(String text) {
    int first = text.chars().filter(c -> !Character.isWhitespace(c)).findFirst().orElse(0);
    return first == '{' || first == '[';
  }
}
