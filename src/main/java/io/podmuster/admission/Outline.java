package io.podmuster.admission;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Extent;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.kube.Digests;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Names;
import io.podmuster.kube.OffloadKeys;
import io.podmuster.kube.Pods;
import io.podmuster.rules.TooLarge;
import io.podmuster.text.Printable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a review that is too large for a tree, piece by piece and in bounded memory. It keeps the
 * envelope, and as much of each object as tells whether policy applies to the request at all. What
 * rules would read is reduced to a digest in {@code spec}, so a change to it still shows.
 */
public final class Outline {
  /** Go's JSON reader stops at 10,000 levels, and the API server at objects of 3 MiB. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(10_100)
                  .maxNameLength(3 << 20)
                  .maxStringLength(3 << 20)
                  .build())
          .build();

  private static final String OBJECT = "/request/object";
  private static final String LABELS = OBJECT + "/metadata/labels";
  private static final String ANNOTATIONS = OBJECT + "/metadata/annotations";
  private static final String OWNER = OBJECT + "/metadata/ownerReferences/*";
  private static final String FINALIZER = OBJECT + "/metadata/finalizers/*";
  private static final String GATE = OBJECT + "/spec/schedulingGates/*";
  private static final Set<String> DIGESTED = Set.of(OBJECT + "/spec", LABELS, ANNOTATIONS);

  /** The places that are kept, in {@code oldObject} too, and those on the way to them. */
  private static final Set<String> KEPT =
      Stream.of(
              under("", "apiVersion", "kind"),
              under("/request", "uid", "subResource", "operation", "namespace", "name", "dryRun"),
              under("/request", "kind/group", "kind/version", "kind/kind", "userInfo/username"),
              under("/request/resource", "group", "resource"),
              under(OBJECT + "/metadata", "name", "generateName", "deletionTimestamp"),
              under(LABELS, Keys.GANG, Keys.GROUP, Keys.OFFLOAD, Pods.TEMPLATE_HASH),
              under(ANNOTATIONS, OffloadKeys.JOB_UID, OffloadKeys.JOB_ID),
              under(ANNOTATIONS, Keys.EXEMPT_PREFIX + TooLarge.ID),
              under(OWNER, "apiVersion", "kind", "name", "uid", "controller"),
              Stream.of(FINALIZER, GATE + "/name"))
          .flatMap(places -> places.flatMap(Outline::withAncestors))
          .collect(Collectors.toUnmodifiableSet());

  /**
   * So many labels are kept beside Podmuster's own, since an operator's label can call for a stamp
   * too.
   */
  static final int MOST_LABELS = 64;

  /** More gates or finalizers than fit into 3 MiB. */
  private static final int MOST_ITEMS = 1 << 20;

  /** Any deeper, a path would bury the name of the field in a message. */
  private static final int DEEPEST_NAMED = 12;

  /** A list or map that is open. */
  private static final class Container {
    /** Null where nothing is kept. */
    @Nullable String place;

    @Nullable JsonNode kept;
    FieldPath path = FieldPath.ROOT;
    boolean isList;
    boolean isInObject;
    boolean isDigested;
    String member = "";
    int entries;
  }

  private final JsonParser json;
  private final Deque<Container> open = new ArrayDeque<>();
  private final ObjectNode root = Json.object();
  private final MessageDigest digest = Digests.sha256();
  private boolean hasEnded;
  private boolean gaveUp;
  private @Nullable FieldPath tooDeep;
  private FieldPath largest = FieldPath.ROOT;
  private long largestSize;

  public Outline() {
    try {
      json = FACTORY.createNonBlockingByteArrayParser();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes the next bytes of the body. Throws {@link BadReviewException} if they are not JSON. */
  public void feed(byte[] bytes, int length) {
    try {
      if (gaveUp) {
        return;
      }
      ((ByteArrayFeeder) json.getNonBlockingInputFeeder()).feedInput(bytes, 0, length);
      for (JsonToken token = json.nextToken();
          token != JsonToken.NOT_AVAILABLE;
          token = json.nextToken()) {
        take(token);
      }
    } catch (StreamConstraintsException e) {
      gaveUp = true;
      for (Container level : open) {
        if (level.isInObject && level.path.segments().size() < DEEPEST_NAMED) {
          largest = next(level);
          break;
        }
      }
    } catch (IOException e) {
      throw BadReviewException.malformed(ReviewParser.describe(e));
    }
  }

  /**
   * Call after the last bytes. Throws {@link BadReviewException} if they made no review.
   *
   * @param limit the limit that the body passes, as a clause
   */
  public ReviewReader.Parsed finish(String limit) {
    if (!hasEnded && !gaveUp) {
      throw BadReviewException.malformed("the body is not JSON: it ends early");
    }
    if (gaveUp && root.path("request") instanceof ObjectNode request && request.has("object")) {
      request.putObject("oldObject");
    }
    Excess excess =
        tooDeep == null
            ? new Excess(limit, largest, !gaveUp)
            : new Excess(TooLarge.TOO_DEEP, tooDeep, !gaveUp);
    return new ReviewReader.Parsed(ReviewReader.review(root), 0, Optional.of(excess));
  }

  private void take(JsonToken token) throws IOException {
    Container parent = open.peek();
    if (parent == null) {
      begin(token);
    } else if (token.isStructEnd()) {
      close(open.pop());
    } else if (token == JsonToken.FIELD_NAME) {
      parent.member = json.currentName();
      if (parent.isDigested) {
        digest(token);
      }
    } else {
      value(token, parent);
    }
  }

  private void begin(JsonToken token) {
    if (hasEnded || token != JsonToken.START_OBJECT) {
      throw BadReviewException.malformed("the body is not one JSON object");
    }
    Container top = new Container();
    top.place = "";
    top.kept = root;
    open.push(top);
  }

  private void value(JsonToken token, Container parent) throws IOException {
    String place = placeIn(parent);
    boolean isDigested = parent.isDigested || (place != null && DIGESTED.contains(place));
    if (isDigested) {
      digest(token);
    }
    JsonNode kept = place == null ? null : start(token);
    if (kept != null && parent.kept instanceof ObjectNode holder) {
      holder.set(parent.member, kept);
    } else if (kept != null && FINALIZER.equals(place)) {
      count(parent);
    }
    if (token.isStructStart()) {
      Container level = new Container();
      level.place = place;
      level.kept = kept;
      level.isList = token == JsonToken.START_ARRAY;
      level.isInObject = parent.isInObject || OBJECT.equals(place);
      level.isDigested = isDigested;
      if (parent.isInObject) {
        level.path = open.size() < DEEPEST_NAMED + 3 ? next(parent) : parent.path;
      }
      open.push(level);
      if (open.size() > Extent.MAX_DEPTH && tooDeep == null) {
        tooDeep = level.path;
      }
    } else if (parent.isInObject && token == JsonToken.VALUE_STRING) {
      // A value takes about as much room as twenty characters.
      weigh(next(parent), json.getTextLength() / 20);
    }
    parent.entries++;
  }

  private static @Nullable String placeIn(Container parent) {
    if (parent.place == null) {
      return null;
    }
    String place = parent.place + "/" + (parent.isList ? "*" : parent.member);
    boolean earlyLabel =
        LABELS.equals(parent.place)
            && parent.entries < MOST_LABELS
            && parent.member.length() <= Names.MAX_SUBDOMAIN + 1 + Names.MAX_LABEL;
    return place.equals("/request/oldObject")
        ? OBJECT
        : earlyLabel || KEPT.contains(place) ? place : null;
  }

  private static FieldPath next(Container level) {
    return level.isList ? level.path.index(level.entries) : level.path.field(level.member);
  }

  private JsonNode start(JsonToken token) throws IOException {
    return switch (token) {
      case START_OBJECT -> Json.object();
      case START_ARRAY -> Json.array();
      case VALUE_STRING -> TextNode.valueOf(Printable.clipped(json.getText(), 4096));
      case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(token == JsonToken.VALUE_TRUE);
      case VALUE_NULL -> NullNode.getInstance();
      default -> IntNode.valueOf(0);
    };
  }

  private void close(Container level) {
    Container parent = open.peek();
    hasEnded = parent == null;
    if (level.isDigested) {
      digest.update((byte) 0);
    }
    if (level.isInObject) {
      weigh(level.path, level.entries);
    }
    if (parent == null || !(level.kept instanceof ObjectNode object)) {
      return;
    }
    if (OBJECT.equals(level.place)) {
      ObjectNode spec =
          object.get("spec") instanceof ObjectNode own ? own : object.putObject("spec");
      spec.put("digest", digest.digest());
    } else if (parent.kept instanceof ArrayNode list) {
      keepItem(object, list, parent, OWNER.equals(level.place));
    }
  }

  /**
   * Of owners only the controller is kept, and gates other than the offload gate are only counted.
   */
  private static void keepItem(ObjectNode item, ArrayNode list, Container holder, boolean isOwner) {
    if (isOwner) {
      if (list.isEmpty() && item.path("controller").booleanValue()) {
        list.add(item);
      }
    } else if (item.path("name").asText().equals(Keys.OFFLOAD_GATE) && !list.path(0).equals(item)) {
      list.insert(0, item);
    } else {
      count(holder);
    }
  }

  private static void count(Container holder) {
    if (holder.kept instanceof ArrayNode list && list.size() < MOST_ITEMS) {
      list.addNull();
    }
  }

  private void weigh(FieldPath path, long size) {
    if (size > largestSize) {
      largest = path;
      largestSize = size;
    }
  }

  private void digest(JsonToken token) throws IOException {
    digest.update((byte) token.id());
    if (!token.isStructStart()) {
      digest.update(json.getText().getBytes(StandardCharsets.UTF_8));
      // No UTF-8 text holds this byte.
      digest.update((byte) 0xff);
    }
  }

  private static Stream<String> under(String parent, String... members) {
    return Stream.of(members).map(member -> parent + "/" + member);
  }

  private static Stream<String> withAncestors(String place) {
    return Stream.iterate(
        place, each -> !each.isEmpty(), each -> each.substring(0, each.lastIndexOf('/')));
  }
}
