package io.podmuster.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The members of a JSON object, in their order. Kubernetes objects are made of many small ones, for
 * which one array takes a third of the memory of a hash table, and is quicker to fill.
 */
final class MemberMap extends AbstractMap<String, JsonNode> {
  /** Beyond this a search through the array would make a wide object cost quadratic time. */
  static final int MOST_IN_ARRAY = 32;

  private static final Object[] NO_SLOTS = {};
  private static final int FIRST_SLOTS = 8;

  /** A name, its value, the next name. */
  private Object[] slots = NO_SLOTS;

  private int used;

  /** One bit for the hash of each name ever put, so that most misses need no search. */
  private long hashes;

  private @Nullable Map<String, JsonNode> table;

  @Override
  public int size() {
    return table == null ? used / 2 : table.size();
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return get(name) != null;
  }

  @Override
  public @Nullable JsonNode get(@Nullable Object name) {
    if (table != null) {
      return table.get(name);
    }
    int slot = slotOf(name);
    return slot < 0 ? null : (JsonNode) slots[slot + 1];
  }

  @Override
  public @Nullable JsonNode put(String name, JsonNode value) {
    if (table != null) {
      return table.put(name, value);
    }
    int slot = slotOf(name);
    if (slot >= 0) {
      return replaceAt(slot, value);
    }
    if (used == 2 * MOST_IN_ARRAY) {
      table = new LinkedHashMap<>(this);
      slots = NO_SLOTS;
      used = 0;
      return table.put(name, value);
    }
    if (used == slots.length) {
      slots = Arrays.copyOf(slots, Math.max(FIRST_SLOTS, 2 * used));
    }
    slots[used++] = name;
    slots[used++] = value;
    hashes |= 1L << name.hashCode();
    return null;
  }

  @Override
  public @Nullable JsonNode remove(@Nullable Object name) {
    if (table != null) {
      return table.remove(name);
    }
    int slot = slotOf(name);
    return slot < 0 ? null : removeAt(slot);
  }

  @Override
  public Set<Entry<String, JsonNode>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return MemberMap.this.size();
      }

      @Override
      public Iterator<Entry<String, JsonNode>> iterator() {
        return table == null ? new Cursor() : table.entrySet().iterator();
      }
    };
  }

  @SuppressWarnings("ReferenceEquality")
  private int slotOf(@Nullable Object wanted) {
    if (!(wanted instanceof String name) || (hashes & (1L << name.hashCode())) == 0) {
      return -1;
    }
    // Jackson interns the names that it parses, as the compiler does those in the code.
    for (int slot = 0; slot < used; slot += 2) {
      if (slots[slot] == name) {
        return slot;
      }
    }
    for (int slot = 0; slot < used; slot += 2) {
      if (name.equals(slots[slot])) {
        return slot;
      }
    }
    return -1;
  }

  private JsonNode replaceAt(int slot, JsonNode value) {
    JsonNode old = (JsonNode) slots[slot + 1];
    slots[slot + 1] = value;
    return old;
  }

  private JsonNode removeAt(int slot) {
    JsonNode old = (JsonNode) slots[slot + 1];
    used -= 2;
    System.arraycopy(slots, slot + 2, slots, slot, used - slot);
    Arrays.fill(slots, used, used + 2, null);
    return old;
  }

  private final class Cursor implements Iterator<Entry<String, JsonNode>> {
    private int next;
    private boolean mayRemove;

    @Override
    public boolean hasNext() {
      return next < used;
    }

    @Override
    public Entry<String, JsonNode> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      next += 2;
      mayRemove = true;
      return new Member((String) slots[next - 2], (JsonNode) slots[next - 1]);
    }

    @Override
    public void remove() {
      if (!mayRemove) {
        throw new IllegalStateException("there is no member to remove");
      }
      mayRemove = false;
      next -= 2;
      removeAt(next);
    }
  }

  private final class Member extends SimpleEntry<String, JsonNode> {
    private static final long serialVersionUID = 1L;

    Member(String name, JsonNode value) {
      super(name, value);
    }

    @Override
    public JsonNode setValue(JsonNode value) {
      put(getKey(), value);
      return super.setValue(value);
    }
  }
}
