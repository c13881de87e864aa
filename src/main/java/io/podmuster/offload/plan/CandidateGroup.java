package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.model.Membership;
import io.podmuster.model.Offloading;
import io.podmuster.model.Ranks;
import io.podmuster.model.Registry;
import io.podmuster.model.StatedSize;
import io.podmuster.model.Workload;
import io.podmuster.rules.offload.OffloadedPods;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The free pods of a group, held against what their workload declares.
 *
 * @param pods in rank order, if nothing is lacking
 * @param lack why they are no complete group
 */
record CandidateGroup(List<Field> pods, Optional<String> lack) {
  private record Seat(Field pod, Membership member) {}

  static CandidateGroup of(List<Field> free, Map<String, Workload> owners, Registry registry) {
    List<Seat> seats = new ArrayList<>();
    for (Field pod : free) {
      // A pod that only claims a workload by its labels takes no seat in that workload's job.
      registry
          .membership(pod)
          .filter(member -> member.isBare() || owners.containsKey(Meta.uid(pod)))
          .ifPresent(member -> seats.add(new Seat(pod, member)));
    }
    if (seats.isEmpty()) {
      return lacking("the workload that the pods name does not exist, or does not own them");
    }
    if (seats.stream().map(seat -> seat.pod().label(Keys.OFFLOAD).text()).distinct().count() > 1) {
      return lacking("its pods name different endpoints");
    }
    Workload owner = owners.get(Meta.uid(seats.get(0).pod()));
    return owner == null ? plain(seats) : owned(seats, owner);
  }

  private static CandidateGroup plain(List<Seat> seats) {
    Set<Long> sizes =
        seats.stream()
            .map(seat -> StatedSize.of(StatedSize.total(seat.pod())))
            .collect(Collectors.toCollection(TreeSet::new));
    if (sizes.size() > 1) {
      return lacking("its pods disagree on its size: " + sizes);
    }
    long size = sizes.iterator().next();
    if (seats.size() != size) {
      return lacking("it has %d pods and needs exactly %d".formatted(seats.size(), size));
    }
    boolean indexed = seats.stream().allMatch(seat -> seat.member().index().isPresent());
    return indexed
        ? ranked(seats, Comparator.comparingLong(seat -> seat.member().index().orElseThrow()))
        : ranked(seats, Comparator.comparing(seat -> Meta.name(seat.pod())));
  }

  private static CandidateGroup owned(List<Seat> seats, Workload owner) {
    Map<String, Long> present =
        seats.stream()
            .collect(
                Collectors.groupingBy(
                    seat -> seat.member().podSet(), TreeMap::new, Collectors.counting()));
    Map<String, Long> declared = new LinkedHashMap<>();
    OffloadedPods.of(owner).forEach(set -> declared.put(set.role(), set.total()));
    present.keySet().forEach(role -> declared.putIfAbsent(role, 0L));
    for (Map.Entry<String, Long> role : declared.entrySet()) {
      long count = present.getOrDefault(role.getKey(), 0L);
      if (count != role.getValue()) {
        return lacking(
            "role %s has %d pods and needs exactly %d"
                .formatted(role.getKey(), count, role.getValue()));
      }
    }
    Offloading offloading = owner.runner().offloading().orElse(Offloading.EQUALS);
    List<String> roles =
        List.copyOf(offloading.ordersRolesByName() ? present.keySet() : declared.keySet());
    return ranked(seats, Comparator.comparing(Seat::member, Ranks.order(roles, offloading.head())));
  }

  private static CandidateGroup ranked(List<Seat> seats, Comparator<Seat> order) {
    List<Seat> sorted =
        seats.stream().sorted(order.thenComparing(seat -> Meta.name(seat.pod()))).toList();
    for (int i = 1; i < sorted.size(); i++) {
      Seat seat = sorted.get(i);
      if (Ranks.isNumbered(seat.member()) && order.compare(sorted.get(i - 1), seat) == 0) {
        return lacking(
            "pods %s and %s have the same index"
                .formatted(Meta.name(sorted.get(i - 1).pod()), Meta.name(seat.pod())));
      }
    }
    return new CandidateGroup(sorted.stream().map(Seat::pod).toList(), Optional.empty());
  }

  private static CandidateGroup lacking(String why) {
    return new CandidateGroup(List.of(), Optional.of(why));
  }
}
