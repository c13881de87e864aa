package io.podmuster.offload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.LiveView;
import io.podmuster.cluster.PatchType;
import io.podmuster.cluster.Selection;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.offload.pack.PodSources;
import io.podmuster.offload.plan.DrainRequest;
import io.podmuster.offload.plan.JobCause;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.offload.plan.PodPatch;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** The {@link OffloadStore} on a real API server. */
final class ClusterStore implements OffloadStore {
  private static final Logger LOG = Logger.getLogger(ClusterStore.class);

  private final Registry registry;
  private final Cluster cluster;
  private final JobRecords records;
  private final ClusterView cached;
  private final Events events;
  private final Supplier<Settings> settings;

  ClusterStore(
      Registry registry,
      Cluster cluster,
      JobRecords records,
      ClusterView cached,
      Events events,
      Supplier<Settings> settings) {
    this.registry = registry;
    this.cluster = cluster;
    this.records = records;
    this.cached = cached;
    this.events = events;
    this.settings = settings;
  }

  @Override
  public List<RemoteJob> jobs(OffloadGroupKey group) {
    return records.of(group);
  }

  @Override
  public Optional<RemoteJob> job(String uid) {
    return records.get(uid);
  }

  @Override
  public Optional<RemoteJob> save(RemoteJob job) {
    Optional<RemoteJob> saved = records.save(job);
    if (saved.isPresent()) {
      LOG.infof(
          "Job %s of %s is %s. %s", job.uid(), job.group(), job.state(), job.cause().message());
    }
    return saved;
  }

  @Override
  public void drop(RemoteJob job) {
    records.drop(job);
  }

  @Override
  public Optional<DrainRequest> drain() {
    return records.drain();
  }

  @Override
  public void readPods(OffloadGroupKey group, List<RemoteJob> jobs, PodCollector collector) {
    cluster.forEach(
        Selection.of(Kinds.POD)
            .in(group.namespace())
            .withLabels(Keys.GROUP + "=" + group.name() + "," + Keys.OFFLOAD),
        collector::add);
    // A member that has lost its label while the webhook was away is a member still.
    jobs.stream()
        .flatMap(job -> job.members().stream())
        .filter(member -> !member.deleted() && !collector.pods().containsKey(member.uid()))
        .forEach(
            member ->
                cluster
                    .get(Kinds.POD, group.namespace(), member.name())
                    .filter(pod -> Meta.uid(pod).equals(member.uid()))
                    .ifPresent(collector::add));
  }

  @Override
  public Optional<Field> whole(Field pod) {
    return cluster
        .get(Kinds.POD, Meta.namespace(pod), Meta.name(pod))
        .filter(found -> Meta.uid(found).equals(Meta.uid(pod)));
  }

  @Override
  public GroupOwners owners(List<Field> pods) {
    return GroupOwners.of(
        pods, new Context(registry, settings.get(), cached), new LiveView(cluster));
  }

  @Override
  public Registry registry() {
    return registry;
  }

  @Override
  public void apply(PodPatch patch) {
    String namespace = Meta.namespace(patch.pod());
    String name = Meta.name(patch.pod());
    if (patch.isStatus()) {
      cluster.patchStatus(Kinds.POD, namespace, name, PatchType.MERGE, patch.body());
    } else {
      cluster.patch(Kinds.POD, namespace, name, PatchType.MERGE, patch.body());
    }
  }

  @Override
  public PodSources sources(String namespace) {
    return new PodSources() {
      @Override
      public Optional<Field> read(Kind kind, String name) {
        return cluster.get(kind, namespace, name);
      }

      @Override
      public String token(Field pod, String audience, Duration lifetime) {
        ObjectNode request =
            Json.object().put("apiVersion", "authentication.k8s.io/v1").put("kind", "TokenRequest");
        ObjectNode spec = request.putObject("spec").put("expirationSeconds", lifetime.toSeconds());
        spec.putObject("boundObjectRef")
            .put("apiVersion", "v1")
            .put("kind", "Pod")
            .put("name", Meta.name(pod))
            .put("uid", Meta.uid(pod));
        if (!audience.isEmpty()) {
          spec.putArray("audiences").add(audience);
        }
        String account =
            cluster.path(
                Kinds.SERVICE_ACCOUNT,
                namespace,
                pod.get("spec", "serviceAccountName").textOr("default"));
        return cluster
            .request("POST", account + "/token", request, Duration.ofSeconds(30))
            .get("status", "token")
            .text();
      }
    };
  }

  @Override
  public void tell(Field pod, JobCause cause, boolean isWarning) {
    events.record(
        pod, isWarning ? Events.Type.WARNING : Events.Type.NORMAL, cause.reason(), cause.message());
  }

  @Override
  public void tellRefusal(Field pod, JobCause cause) {
    events.recordRefusal(pod, cause.reason(), cause.message());
  }
}
