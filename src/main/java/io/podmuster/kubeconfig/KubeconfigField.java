package io.podmuster.kubeconfig;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/**
 * A part of a kubeconfig file. A value of the wrong type is an error, since an {@code as} that read
 * as absent would widen the user's rights.
 *
 * @param title such as {@code user "ada"}; empty for a whole file
 */
record KubeconfigField(Path file, String title, Field field) {
  /** The same part, with paths that start here. */
  KubeconfigField titled(String name) {
    return new KubeconfigField(file, name, Field.at(field.node(), FieldPath.ROOT));
  }

  KubeconfigField get(String key) {
    if (field.isPresent() && !field.node().isObject()) {
      throw problem("must be a map");
    }
    return new KubeconfigField(file, title, field.get(key));
  }

  List<String> keys() {
    if (field.isPresent() && !field.node().isObject()) {
      throw problem("must be a map");
    }
    return List.copyOf(field.entries().keySet());
  }

  List<KubeconfigField> items() {
    if (field.isPresent() && !field.node().isArray()) {
      throw problem("must be a list");
    }
    return field.items().stream().map(item -> new KubeconfigField(file, title, item)).toList();
  }

  String text() {
    if (field.isPresent() && !field.node().isTextual()) {
      throw problem("must be a string");
    }
    return field.text();
  }

  boolean isTrue() {
    if (field.isPresent() && !field.node().isBoolean()) {
      throw problem("must be true or false");
    }
    return field.isTrue();
  }

  /** An empty string counts as unset, as it does for kubectl. */
  boolean isSet() {
    return field.isPresent() && !field.is("");
  }

  /** A relative path starts at the folder of the file that holds it. */
  Path path() {
    try {
      return file.toAbsolutePath().resolveSibling(text());
    } catch (InvalidPathException e) {
      throw problem("is not a path");
    }
  }

  /** The text of the file that this field names. */
  String readFile() {
    try {
      String text = Files.readString(path(), StandardCharsets.ISO_8859_1);
      if (text.isBlank()) {
        throw problem(path() + " is empty");
      }
      return text;
    } catch (IOException e) {
      throw problem("cannot read " + path());
    }
  }

  /** PEM text from the file at {@code key}, or from its twin that ends in {@code -data}. */
  String pem(String key) {
    KubeconfigField data = get(key + "-data");
    if (!data.isSet()) {
      return get(key).isSet() ? get(key).readFile() : "";
    }
    if (get(key).isSet()) {
      throw data.problem("cannot be set together with " + key);
    }
    try {
      return new String(
          Base64.getDecoder().decode(data.text().replaceAll("[\r\n]", "")),
          StandardCharsets.ISO_8859_1);
    } catch (IllegalArgumentException e) {
      throw data.problem("is not base64");
    }
  }

  KubeconfigException problem(String text) {
    String path = field.path().toString();
    return new KubeconfigException(
        (title.isEmpty() ? "" : title + " in ")
            + file
            + ": "
            + (path.isEmpty() ? "" : path + ": ")
            + text);
  }
}
