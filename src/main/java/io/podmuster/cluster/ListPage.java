package io.podmuster.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Shape;
import io.podmuster.json.TreeReader;
import io.podmuster.kube.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Reads one page of a list as it arrives, so that only one object is in memory at a time. */
final class ListPage {
  private static final Shape POSITION = Shape.only("resourceVersion", "continue");

  private ListPage() {}

  /** Returns the list's metadata, which a custom kind sends after its items. */
  static Field read(
      InputStream body, Kind kind, String version, Shape shape, Consumer<ReceivedObject> each)
      throws IOException {
    Field metadata = Field.ABSENT;
    try (TreeReader reader = TreeReader.of(body)) {
      if (!reader.nextObject()) {
        throw new IOException("the answer is empty");
      }
      for (String name = reader.nextMember(); name != null; name = reader.nextMember()) {
        if (name.equals("items") && reader.isAtList()) {
          while (reader.nextObject()) {
            ReceivedObject item = ReceivedObject.read(reader, shape);
            // The items of a built-in list do not say what they are.
            ((ObjectNode) item.object().node())
                .put("apiVersion", kind.apiVersion(version))
                .put("kind", kind.name());
            each.accept(item);
          }
        } else if (name.equals("metadata") && reader.isAtObject()) {
          metadata = Field.of(reader.read(POSITION, POSITION).root());
        } else {
          reader.skip();
        }
      }
      ResponseStream.drain(body);
    }
    return metadata;
  }
}
