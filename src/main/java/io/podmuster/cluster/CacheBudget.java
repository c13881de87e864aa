package io.podmuster.cluster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;

/**
 * The heap that all caches together may fill. Past it, the namespace that holds the most loses its
 * largest kind, so whoever fills the caches is the one who goes without.
 */
public final class CacheBudget {
  private static final Logger LOG = Logger.getLogger(CacheBudget.class);

  /** The server at rest. */
  private static final long AT_REST = 32L << 20;

  private record Holding(NamespaceCaches namespaces, String namespace, long bytes) {}

  private final long limit;
  private final AtomicLong used = new AtomicLong();
  private final List<NamespaceCaches> caches = new CopyOnWriteArrayList<>();

  public CacheBudget(long limit) {
    this.limit = limit;
  }

  /** A fifth is for reviews and objects being read, and a fifth of the rest for the collector. */
  public static CacheBudget ofHeap(long heapBytes) {
    return new CacheBudget(Math.max(heapBytes / 8, (heapBytes / 5 * 4 - AT_REST) / 5 * 4));
  }

  public long limit() {
    return limit;
  }

  /** What may be brought back. The margin keeps a namespace from coming and going. */
  long roomToRefill() {
    return limit / 10 * 9 - used.get();
  }

  void add(NamespaceCaches namespaces) {
    caches.add(namespaces);
  }

  void charge(long bytes) {
    used.addAndGet(bytes);
  }

  /** The caller must hold no cache's lock, since any of them may have to give way. */
  void enforce() {
    if (used.get() > limit) {
      dropLargest();
    }
  }

  /** Objects without a namespace are the administrator's, and every tenant needs them. */
  private static Holding firstToGo(List<Holding> holdings) {
    Map<String, Long> totals = new HashMap<>();
    holdings.forEach(each -> totals.merge(each.namespace(), each.bytes(), Long::sum));
    return Collections.max(
        holdings,
        Comparator.comparing((Holding each) -> each.namespaces().kind().namespaced())
            .thenComparingLong(each -> totals.getOrDefault(each.namespace(), 0L))
            .thenComparingLong(Holding::bytes));
  }

  private synchronized void dropLargest() {
    while (used.get() > limit) {
      List<Holding> holdings = new ArrayList<>();
      for (NamespaceCaches namespaces : caches) {
        namespaces
            .bytesByNamespace()
            .forEach((namespace, bytes) -> holdings.add(new Holding(namespaces, namespace, bytes)));
      }
      if (holdings.isEmpty()) {
        return;
      }
      Holding largest = firstToGo(holdings);
      LOG.warnf(
          "The caches are full (%d MiB), so the %s%s (%d KiB) are no longer kept in memory."
              + " Raise the memory limit, or delete finished workloads.",
          limit >> 20,
          largest.namespaces().kind().resource(),
          largest.namespace().isEmpty() ? "" : " of namespace " + largest.namespace(),
          largest.bytes() >> 10);
      largest.namespaces().drop(largest.namespace());
    }
  }
}
