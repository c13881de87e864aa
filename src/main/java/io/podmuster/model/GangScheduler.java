package io.podmuster.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A scheduler that starts groups of pods together: how a pod names its group, and where the minimum
 * stands.
 */
public final class GangScheduler implements Contribution {
  /** What holds for some schedulers and not for others. */
  public enum Feature {
    /**
     * Podmuster makes its PodGroups, and the setting {@code gang.schedulers} can map a name to it.
     */
    PROVIDER,
    /**
     * It has queues that Podmuster only follows, and the setting {@code queue.schedulers} can map a
     * name to it.
     */
    OWN_QUEUES,
    /**
     * It makes a group for any pod that has none from Podmuster, and may replace the name that a
     * pod gives. So no pod waits for such a name.
     */
    GROUPS_PODS_ITSELF,

    /**
     * It is kube-scheduler itself, so the pod's link is a field that any scheduler built on it may
     * read.
     */
    KUBE_SCHEDULER,
    /** It takes PodGroups of one name for one group, whatever their namespaces. */
    CLUSTER_WIDE_GROUP_NAMES,
    /** It is a plugin, which any kube-scheduler may run. */
    PLUGIN,
    /** Its webhook takes over the pods of kube-scheduler. */
    TAKES_OVER_PODS,
    /** It shares no code with kube-scheduler, and so ignores the groups of that. */
    IGNORES_KUBE_SCHEDULER_GROUPS,
    /** It knows only one number of pods, and cannot tell roles apart. */
    COUNTS_ONLY,
    /** It tells roles apart, but not the replicas of one. */
    COUNTS_BY_ROLE_ONLY,
    /** Pods that have succeeded still count toward a group's minimum. */
    COUNTS_SUCCEEDED_PODS,
    /** It reserves room with placeholder pods, so the minimum need not be met by real ones. */
    PLACEHOLDERS,
    /** Its groups can be kept within a {@link Topology}. */
    KEEPS_TOPOLOGY,
    /** They can also prefer one, and each role can have its own. */
    REFINES_TOPOLOGY,
    /** It needs no PodGroup object where the pods state their minimum. */
    WORKS_WITHOUT_POD_GROUP
  }

  /**
   * How a pod names its group.
   *
   * @param field the field of a pod or template that holds the name
   * @param remove takes the name off a template
   * @param described the field, in the words of a message
   */
  public record Link(UnaryOperator<Field> field, Consumer<ObjectNode> remove, String described) {
    public static Link label(String key) {
      return new Link(
          pod -> pod.label(key), pod -> removeKey(pod, "labels", key), "the label " + key);
    }

    public static Link annotation(String key) {
      return new Link(
          pod -> pod.annotation(key),
          pod -> removeKey(pod, "annotations", key),
          "the annotation " + key);
    }

    private static void removeKey(ObjectNode pod, String map, String key) {
      if (pod.path("metadata").path(map) instanceof ObjectNode entries) {
        entries.remove(key);
      }
    }
  }

  /**
   * A kind whose objects each describe several PodGroups.
   *
   * @param nameOnGroup the field by which a PodGroup names its parent
   */
  public record Parent(Kind kind, UnaryOperator<Field> nameOnGroup) {}

  private final String name;
  private final String title;
  private final String usualSchedulerName;
  private final Link link;
  private Set<Feature> features = EnumSet.noneOf(Feature.class);
  private Optional<Kind> podGroupKind = Optional.empty();
  private Optional<Parent> parent = Optional.empty();
  private Pitfalls pitfalls = Pitfalls.NONE;
  private UnaryOperator<Field> minimumOfGroup = group -> group.get("spec", "minMember");
  private UnaryOperator<Field> minimumOnPod = pod -> Field.ABSENT;
  private Function<Workload, Field> minimumOnWorkload = workload -> Field.ABSENT;
  private Function<PodSet, List<GroupRequest>> requests = set -> List.of();

  /**
   * @param name in settings and metrics, and stored on pods
   * @param title in messages
   * @param usualSchedulerName the {@code schedulerName} of its default install
   */
  public GangScheduler(String name, String title, String usualSchedulerName, Link link) {
    this.name = name;
    this.title = title;
    this.usualSchedulerName = usualSchedulerName;
    this.link = link;
  }

  private GangScheduler changed(Consumer<GangScheduler> change) {
    GangScheduler copy = new GangScheduler(name, title, usualSchedulerName, link);
    copy.features = EnumSet.copyOf(features);
    copy.podGroupKind = podGroupKind;
    copy.minimumOfGroup = minimumOfGroup;
    copy.minimumOnPod = minimumOnPod;
    copy.minimumOnWorkload = minimumOnWorkload;
    copy.requests = requests;
    copy.parent = parent;
    copy.pitfalls = pitfalls;
    change.accept(copy);
    return copy;
  }

  public GangScheduler with(Feature... more) {
    return changed(copy -> copy.features.addAll(List.of(more)));
  }

  public GangScheduler withPodGroups(Kind kind) {
    return changed(copy -> copy.podGroupKind = Optional.of(kind));
  }

  public GangScheduler with(Parent value) {
    return changed(copy -> copy.parent = Optional.of(value));
  }

  public GangScheduler with(Pitfalls value) {
    return changed(copy -> copy.pitfalls = value);
  }

  /** For a PodGroup whose minimum is not {@code spec.minMember}. */
  public GangScheduler withMinimumOfGroup(UnaryOperator<Field> field) {
    return changed(copy -> copy.minimumOfGroup = field);
  }

  /** Where a pod states the minimum of the group that it names. */
  public GangScheduler withMinimumOnPod(UnaryOperator<Field> field) {
    return changed(copy -> copy.minimumOnPod = field);
  }

  /** Where a workload states the minimum of the group that the scheduler makes for it. */
  public GangScheduler withMinimumOnWorkload(Function<Workload, Field> field) {
    return changed(copy -> copy.minimumOnWorkload = field);
  }

  /** The other ways in which the pods of a set can ask it for a group. */
  public GangScheduler withRequests(Function<PodSet, List<GroupRequest>> read) {
    return changed(copy -> copy.requests = read);
  }

  public String name() {
    return name;
  }

  public String usualSchedulerName() {
    return usualSchedulerName;
  }

  public boolean has(Feature feature) {
    return features.contains(feature);
  }

  public Link link() {
    return link;
  }

  /** The field by which a pod or template names its group. */
  public Field groupNameOn(Field pod) {
    return link.field().apply(pod);
  }

  public Optional<Kind> podGroupKind() {
    return podGroupKind;
  }

  public Optional<Parent> parent() {
    return parent;
  }

  public Pitfalls pitfalls() {
    return pitfalls;
  }

  /**
   * The field that the API server dropped from a pod after admission had put the group's name
   * there.
   */
  public Optional<Pitfalls.DroppedField> droppedFrom(Field pod) {
    return pitfalls
        .droppedField()
        .filter(
            field -> pod.annotation(Keys.PROVIDER).is(name) && groupNameOn(pod).text().isEmpty());
  }

  /** Whether Podmuster holds a labelled pod for a group that someone else makes. */
  public boolean awaitsOthersGroups() {
    return has(Feature.PROVIDER) && !has(Feature.GROUPS_PODS_ITSELF);
  }

  /** Whether Podmuster would hold the pod for the group that it names here. */
  public boolean isAwaitedBy(Field pod) {
    return awaitsOthersGroups()
        || (has(Feature.PROVIDER) && pod.annotation(Keys.PROVIDER).is(name));
  }

  /** Whether the pod names another group than admission gave it. */
  public boolean hasMoved(Field pod) {
    return pitfalls.overwriting().isPresent()
        && pod.annotation(Keys.PROVIDER).is(name)
        && !groupNameOn(pod).is(pod.annotation(Keys.POD_GROUP_NAME).text());
  }

  public Field minimumOf(Field podGroup) {
    return minimumOfGroup.apply(podGroup);
  }

  public Field minimumOnPod(Field pod) {
    return minimumOnPod.apply(pod);
  }

  public Field minimumOn(Workload workload) {
    return minimumOnWorkload.apply(workload);
  }

  public List<GroupRequest> requestsOf(PodSet set) {
    return requests.apply(set);
  }

  public boolean mayRunPlugin(GangScheduler other) {
    return has(Feature.KUBE_SCHEDULER) && other.has(Feature.PLUGIN);
  }

  /** False only where this scheduler is known to ignore the other's link. */
  public boolean mayRead(GangScheduler other) {
    if (other.has(Feature.KUBE_SCHEDULER)) {
      return !has(Feature.IGNORES_KUBE_SCHEDULER_GROUPS);
    }
    return equals(other) || (has(Feature.KUBE_SCHEDULER) && other.reachesDefaultScheduler());
  }

  /** Whether its link may take effect on a pod that names the default scheduler. */
  public boolean reachesDefaultScheduler() {
    return has(Feature.KUBE_SCHEDULER) || has(Feature.PLUGIN) || has(Feature.TAKES_OVER_PODS);
  }

  @Override
  public String toString() {
    return title;
  }
}
