package io.podmuster.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object that cannot be changed, stored as deflated text in a tenth of the memory of its
 * tree. It reads like any other: the tree is made on first use, and kept until the next garbage
 * collection. Whoever keeps a part of that tree pays for it in full.
 */
@SuppressWarnings("unchecked") // ObjectNode narrows the generic deepCopy of JsonNode.
public final class Packed extends ObjectNode {
  private static final long serialVersionUID = 1L;

  /**
   * A weak reference in each object would outweigh a small one, so the latest trees share a ring.
   */
  private static final AtomicReferenceArray<Recent> RECENT = new AtomicReferenceArray<>(4096);

  private static final AtomicLong TICKETS = new AtomicLong();

  /** The tree of a longer text may take megabytes. */
  private static final int ORDINARY_BYTES = 128 << 10;

  private static final ThreadLocal<@Nullable Runnable> BEFORE_LARGE = new ThreadLocal<>();

  private Packed(Members members) {
    super(CompactObject.NODES, members);
  }

  /** The object must not be changed afterwards, since it serves as the first tree. */
  public static Field pack(Field object) {
    if (!(object.node() instanceof ObjectNode tree) || tree instanceof Packed) {
      return object;
    }
    byte[] text = Json.bytes(tree);
    Members members = new Members(Deflation.deflate(text), text.length);
    members.remember(tree);
    return Field.of(new Packed(members));
  }

  /** The object as one tree that stays the same, for code that tells nodes apart by identity. */
  public static Field unpack(Field object) {
    return object.node() instanceof Packed packed ? Field.of(packed.members().tree()) : object;
  }

  /**
   * Runs a task, and calls {@code beforeLarge} each time that it is about to read a large object.
   */
  public static <T> T reading(Supplier<T> task, Runnable beforeLarge) {
    Runnable outer = BEFORE_LARGE.get();
    BEFORE_LARGE.set(beforeLarge);
    try {
      return task.get();
    } finally {
      BEFORE_LARGE.set(outer);
    }
  }

  /** The bytes that a packed object is stored in. */
  public static int storedBytes(Field object) {
    return ((Packed) object.node()).members().deflated.length;
  }

  /** The length of a packed object's JSON, to which the cost of reading it is proportional. */
  public static int textBytes(Field object) {
    return ((Packed) object.node()).members().length;
  }

  @Override
  public ObjectNode deepCopy() {
    return members().tree().deepCopy();
  }

  private Members members() {
    return (Members) _children;
  }

  private static final class Recent extends WeakReference<ObjectNode> {
    private final long ticket;

    Recent(ObjectNode tree, long ticket) {
      super(tree);
      this.ticket = ticket;
    }
  }

  private static final class Members extends AbstractMap<String, JsonNode> {
    private final byte[] deflated;
    private final int length;
    private volatile long ticket;

    Members(byte[] deflated, int length) {
      this.deflated = deflated;
      this.length = length;
    }

    @Override
    public @Nullable JsonNode get(@Nullable Object name) {
      return name instanceof String text ? tree().get(text) : null;
    }

    @Override
    public Set<Entry<String, JsonNode>> entrySet() {
      return Collections.unmodifiableSet(tree().properties());
    }

    ObjectNode tree() {
      if (length > ORDINARY_BYTES) {
        Optional.ofNullable(BEFORE_LARGE.get()).ifPresent(Runnable::run);
      }
      long own = ticket;
      Recent recent = RECENT.get(slotOf(own));
      ObjectNode tree = recent != null && recent.ticket == own ? recent.get() : null;
      if (tree == null) {
        tree = parse();
        remember(tree);
      }
      return tree;
    }

    void remember(ObjectNode tree) {
      long next = TICKETS.incrementAndGet();
      RECENT.set(slotOf(next), new Recent(tree, next));
      ticket = next;
    }

    private ObjectNode parse() {
      try (TreeReader reader = TreeReader.of(Deflation.inflate(deflated, length))) {
        return reader.readAll();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static int slotOf(long ticket) {
      return (int) (ticket % RECENT.length());
    }
  }
}
