package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.json.Shape;
import io.podmuster.json.TreeReader;
import io.podmuster.kube.Meta;
import java.io.IOException;
import java.util.Locale;

/**
 * An object as the API server sent it.
 *
 * @param object only its name and version, if it is too large to read
 */
record ReceivedObject(Field object, boolean tooLarge) {
  /** Nothing reads who wrote which field, which is up to half of an object. */
  static final Shape OBJECT = Shape.WHOLE.with("metadata", Shape.allBut("managedFields"));

  static final Shape IDENTITY =
      Shape.only("apiVersion", "kind")
          .with("metadata", Shape.only("name", "namespace", "uid", "resourceVersion"));

  static ReceivedObject read(TreeReader reader, Shape shape) throws IOException {
    TreeReader.Tree tree = reader.read(shape, IDENTITY);
    return new ReceivedObject(Field.of(tree.root()), tree.tooLarge());
  }

  /** Why it is skipped, as a sentence without its full stop. */
  String problem() {
    String namespace = Meta.namespace(object);
    return String.format(
        Locale.ROOT,
        "%s %s%s holds more than %,d JSON values, which is too many to read",
        object.get("kind").text(),
        namespace.isEmpty() ? "" : namespace + "/",
        Meta.name(object),
        TreeReader.MAX_VALUES);
  }
}
