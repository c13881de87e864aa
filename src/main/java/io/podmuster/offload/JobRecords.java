package io.podmuster.offload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Selection;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.offload.plan.DrainRequest;
import io.podmuster.offload.plan.JobCause;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.offload.plan.RemoteJob.Member;
import io.podmuster.offload.plan.RemoteJob.Outcome;
import io.podmuster.offload.plan.RemoteJob.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Keeps each remote job, and the request to drain, as a ConfigMap in Podmuster's namespace. */
public final class JobRecords {
  /** Raised only for a change that an older release would misread. Keys may be added freely. */
  private static final int FORMAT = 1;

  private static final String PREFIX = "podmuster-offload-";
  public static final String DRAIN = PREFIX + "drain";

  private static final String KEY = "record.json";
  private static final String NAMESPACE_LABEL = Keys.PREFIX + "namespace";
  private static final String STATE_LABEL = Keys.PREFIX + "offload-state";

  private final Cluster cluster;
  private final String namespace;

  public JobRecords(Cluster cluster, String namespace) {
    this.cluster = cluster;
    this.namespace = namespace;
  }

  /**
   * Throws for a record in a format that this release does not know, as do the other readers of
   * jobs.
   */
  public List<RemoteJob> all() {
    return list(STATE_LABEL).stream().map(JobRecords::read).toList();
  }

  List<RemoteJob> of(OffloadGroupKey group) {
    return list(
            "%s=%s,%s=%s".formatted(NAMESPACE_LABEL, group.namespace(), Keys.GROUP, group.name()))
        .stream()
        .map(JobRecords::read)
        .toList();
  }

  /** The finished jobs of an endpoint, or its other ones. */
  ListedVersions versionsAt(String endpoint, boolean finished) {
    String state = STATE_LABEL + (finished ? "=" : "!=") + word(State.FINISHED);
    ListedVersions versions = new ListedVersions();
    cluster.forEach(
        selection(Keys.OFFLOAD + "=" + endpoint + "," + STATE_LABEL + "," + state),
        stored ->
            versions.add(
                new OffloadGroupKey(
                    stored.label(NAMESPACE_LABEL).text(), stored.label(Keys.GROUP).text()),
                stored));
    return versions;
  }

  Optional<RemoteJob> get(String uid) {
    return cluster
        .get(Kinds.CONFIG_MAP, namespace, PREFIX + uid)
        .filter(stored -> stored.label(STATE_LABEL).isPresent())
        .map(JobRecords::read);
  }

  Optional<RemoteJob> save(RemoteJob job) {
    ObjectNode object = write(job);
    try {
      Field stored =
          job.resourceVersion().isEmpty()
              ? cluster.create(Kinds.CONFIG_MAP, namespace, object)
              : cluster.update(Kinds.CONFIG_MAP, namespace, object);
      return Optional.of(job.withResourceVersion(Meta.resourceVersion(stored)));
    } catch (ApiException e) {
      if (e.isConflict() || (e.isNotFound() && !job.resourceVersion().isEmpty())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  void drop(RemoteJob job) {
    ObjectNode options = Json.object();
    options.putObject("preconditions").put("resourceVersion", job.resourceVersion());
    try {
      cluster.request(
          "DELETE",
          cluster.path(Kinds.CONFIG_MAP, namespace, PREFIX + job.uid()),
          options,
          Duration.ofSeconds(30));
    } catch (ApiException e) {
      if (!e.isConflict() && !e.isNotFound()) {
        throw e;
      }
    }
  }

  Optional<DrainRequest> drain() {
    return cluster
        .get(Kinds.CONFIG_MAP, namespace, DRAIN)
        .map(JobRecords::content)
        .map(
            request ->
                new DrainRequest(
                    Instant.parse(request.get("cancelAt").text()),
                    Instant.parse(request.get("until").text())));
  }

  /** Replaces any earlier request. */
  public void request(DrainRequest drain) {
    ObjectNode object =
        configMap(
            DRAIN,
            Json.object()
                .put("format", FORMAT)
                .put("cancelAt", drain.cancelAt().toString())
                .put("until", drain.until().toString()));
    if (cluster.get(Kinds.CONFIG_MAP, namespace, DRAIN).isPresent()) {
      cluster.update(Kinds.CONFIG_MAP, namespace, object);
    } else {
      cluster.create(Kinds.CONFIG_MAP, namespace, object);
    }
  }

  private List<Field> list(String selector) {
    return cluster.list(selection(selector));
  }

  private Selection selection(String labels) {
    return Selection.of(Kinds.CONFIG_MAP).in(namespace).withLabels(labels);
  }

  static ObjectNode write(RemoteJob job) {
    ObjectNode content =
        Json.object()
            .put("format", FORMAT)
            .put("uid", job.uid())
            .put("endpoint", job.endpoint())
            .put("namespace", job.group().namespace())
            .put("group", job.group().name())
            .put("state", word(job.state()))
            .put("since", job.since().toString())
            .put("attempts", job.attempts())
            .put("jobId", job.jobId())
            .put("reason", job.cause().reason())
            .put("message", job.cause().message());
    for (Member member : job.members()) {
      ObjectNode entry =
          content
              .withArrayProperty("members")
              .addObject()
              .put("name", member.name())
              .put("uid", member.uid())
              .put("outcome", word(member.outcome()))
              .put("deleted", member.deleted());
      member.containers().forEach(entry.putArray("containers")::add);
    }
    ObjectNode object = configMap(PREFIX + job.uid(), content);
    object
        .withObjectProperty("metadata")
        .put("resourceVersion", job.resourceVersion())
        .putObject("labels")
        .put(Keys.OFFLOAD, job.endpoint())
        .put(NAMESPACE_LABEL, job.group().namespace())
        .put(Keys.GROUP, job.group().name())
        .put(STATE_LABEL, word(job.state()));
    return object;
  }

  static RemoteJob read(Field stored) {
    Field content = content(stored);
    List<Member> members =
        content.get("members").items().stream()
            .map(
                member ->
                    new Member(
                        member.get("name").text(),
                        member.get("uid").text(),
                        member.get("containers").items().stream().map(Field::text).toList(),
                        constant(Outcome.class, member.get("outcome")),
                        member.get("deleted").isTrue()))
            .toList();
    return new RemoteJob(
        content.get("uid").text(),
        new OffloadGroupKey(content.get("namespace").text(), content.get("group").text()),
        content.get("endpoint").text(),
        members,
        constant(State.class, content.get("state")),
        Instant.parse(content.get("since").text()),
        (int) content.get("attempts").numberOr(0),
        content.get("jobId").text(),
        new JobCause(content.get("reason").text(), content.get("message").text()),
        Meta.resourceVersion(stored));
  }

  private static Field content(Field stored) {
    Field content = Field.of(Json.parse(stored.get("data").key(KEY).text()));
    if (content.get("format").numberOr(0) != FORMAT) {
      throw new IllegalStateException(
          "ConfigMap %s has format %s and this release reads only format %d, so it is left alone"
              .formatted(Meta.name(stored), content.get("format").node(), FORMAT));
    }
    return content;
  }

  private static ObjectNode configMap(String name, ObjectNode content) {
    ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
    object.putObject("metadata").put("name", name);
    object.putObject("data").put(KEY, content.toString());
    return object;
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static <E extends Enum<E>> E constant(Class<E> type, Field word) {
    return Enum.valueOf(type, word.text().toUpperCase(Locale.ROOT));
  }
}
