package io.podmuster.kinds.declared;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.Origins;
import io.podmuster.json.Work;
import io.podmuster.kube.Keys;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Adapter;
import io.podmuster.model.Context;
import io.podmuster.model.Count;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.OperatorGroups;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.StartOrder;
import io.podmuster.model.Submission;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.KindDeclaration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads an object along the paths of its kind's declaration. */
record DeclaredAdapter(KindDeclaration declared, Optional<GangScheduler> ownGroup)
    implements Adapter {
  @Override
  public List<Workload> adapt(Submission submission) {
    Field object = submission.object();
    List<PodSet> sets = new ArrayList<>();
    for (KindDeclaration.PodSets where : declared.podSets()) {
      roles(object, where)
          .forEach(role -> sets.add(podSet(object, where, role.getKey(), role.getValue())));
    }
    sets.sort(Comparator.comparing(set -> !Roles.leads(set.role())));
    List<Workload> workloads =
        new ArrayList<>(List.of(submission.workload(sets).with(groups(object))));
    for (KindDeclaration.Embedded where : declared.embeds()) {
      for (Field entry :
          where.each().isEmpty() ? List.of(object) : Paths.in(object, where.each()).items()) {
        workloads.addAll(embedded(Paths.in(object, entry, where.at()), submission));
      }
    }
    return workloads;
  }

  /** The object that embeds them is the one that is queued. */
  private static List<Workload> embedded(Field inner, Submission outer) {
    Context context = outer.context();
    return context
        .registry()
        .kindOf(inner)
        .map(
            kind ->
                Lists.map(
                    context.adapt(kind, inner, outer.namespace()),
                    workload -> workload.withQueue(outer.object().label(KueueKeys.QUEUE_NAME))))
        .orElse(List.of());
  }

  /** Operators write a role's name in lower case on its pods, whatever case the key has. */
  static String roleNamed(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** A map's roles are in the order of their names, as the API server returns them. */
  private static List<Map.Entry<String, Field>> roles(Field object, KindDeclaration.PodSets where) {
    if (where.each().isEmpty()) {
      Field entry = Paths.in(object, where.at());
      return entry.isPresent() ? List.of(Map.entry(where.role(), entry)) : List.of();
    }
    Field all = Paths.in(object, where.each());
    return all.node().isArray()
        ? Lists.map(
            all.items(),
            item ->
                Map.entry(
                    roleNamed(
                        Paths.in(object, item, where.name().isEmpty() ? "name" : where.name())
                            .text()),
                    item))
        : all.entries().keySet().stream()
            .sorted()
            .filter(key -> all.get(key).isPresent())
            .map(key -> Map.entry(roleNamed(key), all.get(key)))
            .toList();
  }

  private PodSet podSet(Field object, KindDeclaration.PodSets where, String role, Field entry) {

    Field stated = Paths.in(object, entry, where.count());
    Count count =
        new Count(
            numberIn(stated, where.defaultCount()),
            where.count().isEmpty() ? entry.path() : stated.path());
    for (String factor : where.times()) {
      count =
          new Count(
              count.value()
                  * new Count(numberIn(Paths.in(object, entry, factor), 1), count.at()).value(),
              count.at());
    }
    Field replicas =
        where.replicas().isEmpty()
            ? Paths.in(object, declared.replicas())
            : Paths.in(object, entry, where.replicas());
    PodSet set =
        PodSet.of(role, entry, template(object, where, entry), count)
            .withLeast(
                Count.of(Paths.in(object, entry, where.minimum()), Integer.MAX_VALUE).value())
            .withOrder(order(role, Paths.in(object, entry, where.after()), where, entry));
    set =
        replicas.isPresent()
            ? set.withReplicas(new Count(numberIn(replicas, 1), replicas.path()))
            : set;
    return set.withNumbering(
            declared.pods().index().isEmpty() ? PodSet.Numbering.NONE : PodSet.Numbering.ALL)
        .asLauncher(set.total() == 1 && Roles.launches(role))
        .withUse(where.incomplete() ? PodSet.Use.FRAGMENT : PodSet.Use.MAKES_PODS);
  }

  /** Some schemas take a number as a string too. */
  private static long numberIn(Field field, long fallback) {
    return field.numberOr(field.numberInText().orElse(fallback));
  }

  private static Optional<StartOrder> order(
      String role, Field stated, KindDeclaration.PodSets where, Field entry) {
    Set<String> after =
        new LinkedHashSet<>(Lists.map(where.afterRoles(), DeclaredAdapter::roleNamed));
    stated.items().forEach(item -> after.add(roleNamed(item.get("name").or(item).text())));
    after.remove(role);
    return after.isEmpty()
        ? Optional.empty()
        : Optional.of(
            StartOrder.after(
                after,
                stated.or(entry).path(),
                "role " + role + " is created only after " + String.join(" and ", after)));
  }

  /** The role's template, with what the object says for all its roles. */
  private Field template(Field object, KindDeclaration.PodSets where, Field entry) {
    Field whole = Paths.in(object, entry, where.template());
    boolean apart = where.template().isEmpty();
    Field metadata = apart ? Paths.in(object, entry, where.metadata()) : whole.get("metadata");
    Field spec = apart ? Paths.in(object, entry, where.podSpec()) : whole.get("spec");
    Origins origins = new Origins();
    ObjectNode template = Json.object();
    ObjectNode ownMetadata = copy(metadata, template, "metadata", origins);
    ObjectNode ownSpec = copy(spec, template, "spec", origins);
    fill(ownSpec, "schedulerName", Paths.in(object, declared.scheduler()), origins);
    fill(ownSpec, "priorityClassName", Paths.in(object, declared.priorityClass()), origins);
    Field minimum = Paths.in(object, declared.minimum());
    if (minimum.numberOr(0) >= 1
        && metadata.get("labels").key(Keys.GANG).is(Level.WORKLOAD.toString())) {
      ObjectNode annotations =
          copy(metadata.get("annotations"), ownMetadata, "annotations", origins);
      metadata
          .get("annotations")
          .entries()
          .forEach((key, value) -> origins.put(annotations, key, value.path()));
      fill(
          annotations,
          Keys.MIN_COUNT,
          Field.at(TextNode.valueOf(minimum.node().asText()), minimum.path()),
          origins);
    }
    return Field.computed(template, apart ? spec.path() : whole.path(), origins);
  }

  private static ObjectNode copy(Field map, ObjectNode parent, String name, Origins origins) {
    ObjectNode copy = parent.putObject(name);
    Work.spend(map.node().size());
    map.node().properties().forEach(member -> copy.set(member.getKey(), member.getValue()));
    origins.put(parent, name, map.path());
    return copy;
  }

  private static void fill(ObjectNode map, String name, Field value, Origins origins) {
    if (!value.text().isEmpty() && !map.hasNonNull(name)) {
      map.set(name, value.node());
      origins.put(map, name, value.path());
    }
  }

  private OperatorGroups groups(Field object) {
    Field queue = Paths.in(object, declared.queue());
    Field minimum = Paths.in(object, declared.minimum());
    String when = declared.ownGroup().when();
    Field asked = when.isEmpty() ? object.get("kind") : Paths.in(object, when);
    if (ownGroup.isEmpty()
        || asked.isAbsent()
        || asked.node().equals(BooleanNode.FALSE)
        || asked.is("")
        || asked.is("false")) {
      return OperatorGroups.NONE.with(
          new OperatorGroups.Policy(Field.ABSENT, queue, Field.ABSENT, Field.ABSENT, false));
    }
    return OperatorGroups.NONE
        .askedBy(GroupRequest.of(GroupRequest.Type.CONTROLLER, asked, ownGroup))
        .with(new OperatorGroups.Policy(queue, queue, minimum, Field.ABSENT, false))
        .with(
            new OperatorGang(
                OperatorGang.Source.OPERATOR,
                "The operator's PodGroup",
                ownGroup,
                !declared.replicas().isEmpty(),
                minimum.number(),
                minimum.or(asked),
                minimum.isPresent()));
  }

  static void checkRepeats(Subject subject, Report report) {
    Set<String> seen = new HashSet<>();
    for (PodSet set :
        subject.workload().definition().fingerprint().isEmpty()
            ? List.<PodSet>of()
            : subject.workload().podSets()) {
      if (!seen.add(set.role())) {
        report
            .doubtfulUnless(!set.role().isEmpty())
            .add(
                set.source(),
                "Two roles are named \"%s\", so their pods cannot be told apart."
                    .formatted(set.role()),
                "Rename or remove one of them.");
      }
    }
  }
}
