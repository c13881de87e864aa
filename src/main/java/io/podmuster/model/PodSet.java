package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import java.util.Optional;
import java.util.function.Consumer;

/** Pods that come from one template. Only the role, the template and the count are required. */
public final class PodSet {
  /** What the adapter and the rules do for a set besides reading it. */
  private static final int STEPS_PER_SET = 150;

  /**
   * Pods that the operator makes and removes as one, such as the hosts of a TPU slice.
   *
   * @param size how many pods each has
   * @param label the label whose value they share
   * @param at the field that states the size
   */
  public record HostGroups(long size, String label, Field at) {
    static final HostGroups NONE = new HostGroups(1, "", Field.ABSENT);
  }

  /** What becomes of the template. */
  public enum Use {
    MAKES_PODS,
    /** The spec rules out that it is ever used, short of an edit. */
    NEVER,
    /** It is a fragment, from which the operator builds the real one. */
    FRAGMENT
  }

  /** Whether the pods show their place, from which their rank follows. */
  public enum Numbering {
    ALL,
    /** The replicas themselves have no number. */
    WITHIN_REPLICA,
    NONE
  }

  private final String role;
  private final Field source;
  private final Field written;
  private Field template;
  private Count count;
  private Count replicas;
  private String roleLabel;
  private Optional<StartOrder> order = Optional.empty();
  private Field controller = Field.ABSENT;
  private Field job = Field.ABSENT;
  private boolean indexedByDefault;
  private boolean member = true;
  private boolean launcher;
  private long least = Long.MAX_VALUE;
  private long mostQueued = Long.MAX_VALUE;
  private long firstIndex;
  private long succeededReplicas;
  private HostGroups hostGroups = HostGroups.NONE;
  private Supplies supplies = Supplies.NOTHING;
  private Use use = Use.MAKES_PODS;
  private Numbering numbering = Numbering.ALL;

  private PodSet(String role, Field source, Field template, Count count, Count replicas) {
    this.role = role;
    this.roleLabel = role;
    this.source = source;
    this.written = template;
    this.template = template;
    this.count = count;
    this.replicas = replicas;
  }

  /**
   * One replica of pods that are all made at once.
   *
   * @param role unique in the workload, such as leader, worker or a replicated job's name
   * @param source the entry that declares the set
   * @param template an object with {@code metadata} and {@code spec}; two sets may share one
   * @param count the pods of one replica that exist at the same time
   */
  public static PodSet of(String role, Field source, Field template, Count count) {
    Work.spend(STEPS_PER_SET);
    return new PodSet(role, source, template, count, new Count(1, count.at()));
  }

  /** The pods of an object with {@code spec.template} and {@code spec.replicas}. */
  public static PodSet replicatedBy(Field object) {
    Field spec = object.get("spec");
    return of(Roles.MAIN, object, spec.get("template"), Count.of(spec.get("replicas"), 1));
  }

  private PodSet changed(Consumer<PodSet> change) {
    PodSet copy = new PodSet(role, source, written, count, replicas);
    copy.template = template;
    copy.roleLabel = roleLabel;
    copy.order = order;
    copy.controller = controller;
    copy.job = job;
    copy.indexedByDefault = indexedByDefault;
    copy.member = member;
    copy.launcher = launcher;
    copy.least = least;
    copy.mostQueued = mostQueued;
    copy.firstIndex = firstIndex;
    copy.succeededReplicas = succeededReplicas;
    copy.hostGroups = hostGroups;
    copy.supplies = supplies;
    copy.use = use;
    copy.numbering = numbering;
    change.accept(copy);
    return copy;
  }

  public PodSet withTemplate(Field value) {
    return changed(copy -> copy.template = value);
  }

  public PodSet withCount(Count value) {
    return changed(copy -> copy.count = value);
  }

  public PodSet withReplicas(Count value) {
    return changed(copy -> copy.replicas = value);
  }

  public PodSet withRoleLabel(String value) {
    return changed(copy -> copy.roleLabel = value);
  }

  public PodSet withOrder(Optional<StartOrder> value) {
    return changed(copy -> copy.order = value);
  }

  public PodSet withController(Field value) {
    return changed(copy -> copy.controller = value);
  }

  /** The pods are run by a Job of this metadata and spec. */
  public PodSet runBy(Field jobTemplate, boolean isIndexedByDefault) {
    return changed(
        copy -> {
          copy.controller = jobTemplate;
          copy.job = jobTemplate.get("spec");
          copy.indexedByDefault = isIndexedByDefault;
        });
  }

  public PodSet asHelper() {
    return changed(copy -> copy.member = false);
  }

  public PodSet asLauncher(boolean value) {
    return changed(copy -> copy.launcher = value);
  }

  public PodSet withLeast(long value) {
    return changed(copy -> copy.least = value);
  }

  public PodSet withMostQueued(long value) {
    return changed(copy -> copy.mostQueued = value);
  }

  public PodSet withFirstIndex(long value) {
    return changed(copy -> copy.firstIndex = value);
  }

  public PodSet withSucceededReplicas(long value) {
    return changed(copy -> copy.succeededReplicas = value);
  }

  public PodSet withHostGroups(HostGroups value) {
    return changed(copy -> copy.hostGroups = value);
  }

  public PodSet withSupplies(Supplies value) {
    return changed(copy -> copy.supplies = value);
  }

  public PodSet withUse(Use value) {
    return changed(copy -> copy.use = value);
  }

  public PodSet withNumbering(Numbering value) {
    return changed(copy -> copy.numbering = value);
  }

  public PodSet unusedIf(boolean unused) {
    return unused ? withUse(Use.NEVER) : this;
  }

  public String role() {
    return role;
  }

  /**
   * The value of the pods' label {@code podmuster.io/role}: the role, unless two sets share the
   * label.
   */
  public String roleLabel() {
    return roleLabel;
  }

  public Field source() {
    return source;
  }

  public Field template() {
    return template;
  }

  /** The template as the adapter found it, before {@link #withTemplate}. */
  public Field written() {
    return written;
  }

  public Field spec() {
    return template.get("spec");
  }

  public Count count() {
    return count;
  }

  public Count replicas() {
    return replicas;
  }

  /** The pods of all replicas. */
  public long total() {
    return Math.min(count.value() * replicas.value(), Integer.MAX_VALUE);
  }

  /** What holds these pods back, if anything. */
  public Optional<StartOrder> order() {
    return order;
  }

  /**
   * The Job, Deployment or StatefulSet that runs the pods, if the user writes its metadata; else
   * absent.
   */
  public Field controller() {
    return controller;
  }

  /** The JobSpec that runs the pods; absent if there is none. */
  public Field job() {
    return job;
  }

  public String completionMode() {
    return job.get("completionMode").textOr(indexedByDefault ? "Indexed" : "NonIndexed");
  }

  /** False for a helper that is never part of a gang, such as a pod that only submits the job. */
  public boolean member() {
    return member;
  }

  /** Whether this is the one pod that leads the job, so that no worker runs without it. */
  public boolean isLauncher() {
    return launcher;
  }

  /**
   * The fewest pods that an elastic set runs with. A minimum that followed an autoscaler would hold
   * back a replacement pod until every optional pod fits too.
   */
  public long least() {
    return least;
  }

  /** The pods that Kueue counts for the set. */
  public long queued() {
    return Math.min(total(), mostQueued);
  }

  /** The index of the first pod. */
  public long firstIndex() {
    return firstIndex;
  }

  /** The replicas that have succeeded as a whole, by the workload's status. */
  public long succeededReplicas() {
    return succeededReplicas;
  }

  public HostGroups hostGroups() {
    return hostGroups;
  }

  public Supplies supplies() {
    return supplies;
  }

  public Use use() {
    return use;
  }

  public Numbering numbering() {
    return job.isPresent() && !completionMode().equals("Indexed") ? Numbering.NONE : numbering;
  }
}
