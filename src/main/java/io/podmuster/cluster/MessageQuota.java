package io.podmuster.cluster;

import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.NullMarked;

/**
 * So many messages a minute, shared among namespaces. A namespace may take a fifth of what the
 * others have left, and the last quarter is kept for those that have said next to nothing.
 */
@NullMarked
final class MessageQuota {
  private static final long MINUTE_MILLIS = 60_000;

  /** What a namespace may take even from the last quarter. */
  private static final int FEW = 2;

  private record Topic(String namespace, String name) {}

  private final InstantSource clock;
  private final int inAll;
  private final int perTopic;
  private final Map<String, Integer> byNamespace = new HashMap<>();
  private final Map<Topic, Integer> byTopic = new HashMap<>();
  private long since;
  private int taken;

  /**
   * @param perTopic keeps one topic from using up its namespace's share
   */
  MessageQuota(InstantSource clock, int inAll, int perTopic) {
    this.clock = clock;
    this.inAll = inAll;
    this.perTopic = perTopic;
  }

  /** Whether one more message may go out, in which case it is counted. */
  synchronized boolean take(String namespace, String topicName) {
    long now = clock.millis();
    if (now < since || now - since >= MINUTE_MILLIS) {
      since = now;
      taken = 0;
      byNamespace.clear();
      byTopic.clear();
    }
    Topic topic = new Topic(namespace, topicName);
    int own = byNamespace.getOrDefault(namespace, 0);
    boolean withinShare = own < FEW ? taken < inAll : own * 4 < inAll * 3 / 4 - taken;
    if (!withinShare || byTopic.getOrDefault(topic, 0) >= perTopic) {
      return false;
    }
    taken++;
    byNamespace.merge(namespace, 1, Integer::sum);
    byTopic.merge(topic, 1, Integer::sum);
    return true;
  }
}
