package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.offload.plan.GroupKey;
import io.podmuster.offload.plan.Sighting;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The pods that wait for news from one site, and the last news of each. It may be lost at any time.
 */
final class Sightings {
  private final Map<GroupKey, List<Field>> followed = new ConcurrentHashMap<>();
  private volatile Map<String, Sighting> latest = Map.of();

  void follow(GroupKey group, List<Field> pods) {
    if (pods.isEmpty()) {
      followed.remove(group);
    } else {
      followed.put(group, pods);
    }
  }

  Set<GroupKey> groups() {
    return followed.keySet();
  }

  Map<String, Sighting> latest() {
    return latest;
  }

  /**
   * Asks about all pods in one request, since the Slurm plugin has one cache for all requests. A
   * failure changes nothing.
   */
  void poll(Site site, Instant now) {
    List<Field> pods = followed.values().stream().flatMap(List::stream).toList();
    Map<String, Field> answer = site.status(pods.stream().map(PodReference::of).toList());
    Map<String, Sighting> next = new HashMap<>();
    for (Field pod : pods) {
      String uid = Meta.uid(pod);
      next.put(uid, Sighting.after(latest.get(uid), answer.getOrDefault(uid, Field.ABSENT), now));
    }
    latest = next;
  }
}
