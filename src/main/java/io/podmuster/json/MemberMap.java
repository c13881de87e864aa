package io.podmuster.json;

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
final class MemberMap<V> extends AbstractMap<String, V> {
  /** Beyond this a search through the array would make a wide object cost quadratic time. */
  static final int MOST_IN_ARRAY = 32;

  private static final Object[] NO_SLOTS = {};
  private static final int FIRST_SLOTS = 8;

  /** A name, its value, the next name. */
  private Object[] slots = NO_SLOTS;

  private int used;

  /** One bit for the hash of each name ever put, so that most misses need no search. */
  private long hashes;

  private @Nullable Map<String, V> table;

  @Override
  public int size() {
    return table == null ? used / 2 : table.size();
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return get(name) != null;
  }

  @Override
  public @Nullable V get(@Nullable Object name) {
    if (table != null) {
      return table.get(name);
    }
    int slot = slotOf(name);
    return slot < 0 ? null : valueAt(slot);
  }

  @Override
  public @Nullable V put(String name, V value) {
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
  public @Nullable V remove(@Nullable Object name) {
    if (table != null) {
      return table.remove(name);
    }
    int slot = slotOf(name);
    return slot < 0 ? null : removeAt(slot);
  }

  @Override
  public Set<Entry<String, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return MemberMap.this.size();
      }

      @Override
      public Iterator<Entry<String, V>> iterator() {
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

  @SuppressWarnings("unchecked")
  private V valueAt(int slot) {
    return (V) slots[slot + 1];
  }

  private V replaceAt(int slot, V value) {
    V old = valueAt(slot);
    slots[slot + 1] = value;
    return old;
  }

  private V removeAt(int slot) {
    V old = valueAt(slot);
    used -= 2;
    System.arraycopy(slots, slot + 2, slots, slot, used - slot);
    Arrays.fill(slots, used, used + 2, null);
    return old;
  }

  private final class Cursor implements Iterator<Entry<String, V>> {
    private int next;
    private boolean mayRemove;

    @Override
    public boolean hasNext() {
      return next < used;
    }

    @Override
    public Entry<String, V> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      next += 2;
      mayRemove = true;
      return new Member((String) slots[next - 2], valueAt(next - 2));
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

  private final class Member extends SimpleEntry<String, V> {
    private static final long serialVersionUID = 1L;

    Member(String name, V value) {
      super(name, value);
    }

    @Override
    public V setValue(V value) {
      put(getKey(), value);
      return super.setValue(value);
    }
  }
}
