package io.podmuster.why;

import io.podmuster.fit.Nodes;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Context;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Membership;
import io.podmuster.model.PodMarks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects of one namespace. Each kind is listed and indexed once, on first use. */
public final class Neighbourhood {
  private record Index(Kind kind, String name) {}

  private final Survey survey;
  private final Context context;
  private final String namespace;
  private final Map<Kind, Optional<List<Field>>> lists = new HashMap<>();
  private final Map<Index, Map<String, List<Field>>> indexes = new HashMap<>();
  private final Map<Kind, List<Field>> reserving = new HashMap<>();
  private final Map<String, List<QuotaUsage.Holder>> holdersByQuota = new HashMap<>();
  private @Nullable Map<ShownGroup, List<Field>> podsByGroup;
  private Survey.@Nullable Vacancy besideOwnPods;
  private @Nullable List<Group> brokenGangs;

  Neighbourhood(Survey survey, String namespace) {
    this.survey = survey;
    this.context = survey.context();
    this.namespace = namespace;
  }

  Survey survey() {
    return survey;
  }

  Context context() {
    return context;
  }

  String namespace() {
    return namespace;
  }

  Optional<List<Field>> list(Kind kind) {
    return lists.computeIfAbsent(kind, unused -> context.cluster().list(kind, namespace));
  }

  private List<Field> find(
      Kind kind, String index, Function<Field, List<String>> keys, String key) {
    return indexes
        .computeIfAbsent(
            new Index(kind, index),
            unused -> {
              Map<String, List<Field>> byKey = new HashMap<>();
              for (Field object : list(kind).orElse(List.of())) {
                keys.apply(object)
                    .forEach(
                        each ->
                            byKey.computeIfAbsent(each, none -> new ArrayList<>(1)).add(object));
              }
              return byKey;
            })
        .getOrDefault(key, List.of());
  }

  Lookup named(Kind kind, String name) {
    if (list(kind).isEmpty()) {
      return new Lookup.Unknown("it could not be read");
    }
    List<Field> found = find(kind, "name", object -> List.of(Meta.name(object)), name);
    return found.isEmpty() ? new Lookup.Absent() : new Lookup.Found(found.get(0));
  }

  /** The objects that name this one as an owner, whether as their controller or not. */
  List<Field> ownedBy(Kind kind, String uid) {
    return find(
        kind,
        "owner",
        object ->
            Lists.map(
                object.get("metadata", "ownerReferences").items(),
                owner -> owner.get("uid").text()),
        uid);
  }

  /** The pods whose labels or owner say that they are of a workload of this name. */
  List<Field> podsClaiming(String workload) {
    return find(
        Kinds.POD,
        "workload",
        pod ->
            Stream.concat(
                    context.registry().membership(pod).map(Membership::workload).stream(),
                    PodMarks.on(pod, context.registry()).stream()
                        .map(marks -> marks.workload().apply(pod)))
                .distinct()
                .toList(),
        workload);
  }

  List<Field> eventsAbout(String uid) {
    return find(
        Kinds.EVENT, "subject", event -> List.of(event.get("involvedObject", "uid").text()), uid);
  }

  Map<ShownGroup, List<Field>> podsByGroup() {
    if (podsByGroup == null) {
      podsByGroup = ShownGroup.divide(list(Kinds.POD).orElse(List.of()), context.registry());
    }
    return podsByGroup;
  }

  List<Field> podsOf(ShownGroup group) {
    return podsByGroup().getOrDefault(group, List.of());
  }

  /**
   * What is left of the nodes beside all pods, or beside this namespace's if no others are known.
   */
  Survey.Vacancy vacancy(Nodes nodes) {
    Optional<Survey.Vacancy> whole = survey.vacancy(nodes);
    if (whole.isPresent()) {
      return whole.get();
    }
    if (besideOwnPods == null) {
      besideOwnPods = Survey.Vacancy.of(nodes, list(Kinds.POD).orElse(List.of()), false);
    }
    return besideOwnPods;
  }

  /** The PodGroups with a reservation: of all namespaces, or of this one if no others are known. */
  List<Field> reservingGroups(Kind kind) {
    return survey.reservingGroups(kind).orElseGet(() -> ownReservingGroups(kind));
  }

  private List<Field> ownReservingGroups(Kind kind) {
    return reserving.computeIfAbsent(
        kind, unused -> Reservation.among(list(kind).orElse(List.of()), context.registry()));
  }

  List<QuotaUsage.Holder> holdersOf(QuotaUsage quota) {
    return holdersByQuota.computeIfAbsent(quota.name(), unused -> quota.holdersIn(this));
  }

  /** The gangs that hold nodes and lack others. */
  List<Group> brokenGangs() {
    if (brokenGangs == null) {
      brokenGangs =
          podsByGroup().entrySet().stream()
              .map(group -> Group.of(group.getKey(), group.getValue(), this))
              .filter(
                  group ->
                      !group.placed().isEmpty()
                          && !group.unplaced().isEmpty()
                          && group.placed().size() < group.atOnce())
              .toList();
    }
    return brokenGangs;
  }

  /** For each gang that is not running whole, one of its pods. */
  public List<Field> podsOfUnsettledGangs() {
    return podsByGroup().entrySet().stream()
        .flatMap(group -> Group.of(group.getKey(), group.getValue(), this).unsettledPod().stream())
        .toList();
  }

  /** The PodGroups that have a reservation and no pod to use it. */
  public List<Field> leftoverGroups() {
    List<Field> leftovers = new ArrayList<>();
    for (GangScheduler scheduler : context.registry().schedulers().all()) {
      scheduler
          .podGroupKind()
          .ifPresent(
              kind ->
                  ownReservingGroups(kind).stream()
                      .filter(
                          group ->
                              Lists.all(
                                  podsOf(ShownGroup.podGroup(kind, Meta.name(group))),
                                  Pods::isFinished))
                      .forEach(leftovers::add));
    }
    return leftovers;
  }
}
