package io.podmuster.offload;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.ApiFailures;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Registry;
import io.podmuster.offload.pack.ChunkedDocument;
import io.podmuster.offload.pack.PodSources;
import io.podmuster.offload.plan.CallResult;
import io.podmuster.offload.plan.CallResult.Verdict;
import io.podmuster.offload.plan.DrainRequest;
import io.podmuster.offload.plan.JobCause;
import io.podmuster.offload.plan.LogEvidence;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.offload.plan.PodPatch;
import io.podmuster.offload.plan.RemoteJob;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A cluster and a site in memory, for tests that must stop between any two steps. Every read and
 * write first, and every write also afterwards, passes through {@link #step}.
 */
class World implements OffloadStore, Site {
  static final OffloadGroupKey GROUP = new OffloadGroupKey("team-a", "train");
  static final int SIZE = 3;

  /** What the site does with one call. */
  record Reply(Verdict verdict, boolean startsJob) {}

  final Map<String, ObjectNode> pods = new LinkedHashMap<>();
  final Map<String, ObjectNode> records = new LinkedHashMap<>();

  /** The pod UIDs of every job that was ever started. */
  final List<List<String>> jobs = new ArrayList<>();

  /** The container state of each pod that the site knows. */
  final Map<String, JsonNode> atSite = new LinkedHashMap<>();

  /** By pod UID, where a log does not show a whole run. */
  final Map<String, LogEvidence> logs = new HashMap<>();

  final List<String> told = new ArrayList<>();
  final List<String> refusals = new ArrayList<>();
  final Deque<Reply> replies = new ArrayDeque<>();
  Instant now = Instant.parse("2030-01-01T00:00:00Z");
  Optional<DrainRequest> drain = Optional.empty();
  GroupOwners owners = GroupOwners.NONE;
  PodSources sources = new FixedSources("");
  boolean siteIsDown;
  int webhookAnswer = 200;
  Runnable step = () -> {};
  private int version;

  void createPod() {
    String name = "pod-" + (1000 + ++version);
    ObjectNode pod = Json.object();
    ObjectNode metadata =
        pod.putObject("metadata")
            .put("name", name)
            .put("uid", name)
            .put("namespace", GROUP.namespace())
            .put("creationTimestamp", now.toString());
    metadata
        .putObject("labels")
        .put(Keys.OFFLOAD, "hpc")
        .put(Keys.GROUP, GROUP.name())
        .put(Keys.GANG_NAME, "train");
    metadata.putObject("annotations").put(Keys.MIN_COUNT, Integer.toString(SIZE));
    pod.putObject("spec").putArray("containers").addObject().put("name", "main");
    pod.withObjectProperty("spec")
        .putArray("schedulingGates")
        .addObject()
        .put("name", Keys.OFFLOAD_GATE);
    pods.put(name, pod);
    change(name, Json.object());
  }

  void deletePod(String uid) {
    change(uid, Json.parse("{\"metadata\": {\"deletionTimestamp\": \"" + now + "\"}}"));
  }

  /** Applies a merge patch, as anyone but Podmuster would. */
  void change(String uid, JsonNode patch) {
    ObjectNode pod = pods.get(uid);
    merge(pod, patch);
    pod.withObjectProperty("metadata").put("resourceVersion", Integer.toString(++version));
    if (Meta.isTerminating(Field.of(pod)) && pod.at("/metadata/finalizers").isEmpty()) {
      pods.remove(uid);
    }
  }

  List<RemoteJob> storedJobs() {
    return records.values().stream().map(Field::of).map(JobRecords::read).toList();
  }

  @Override
  public List<RemoteJob> jobs(OffloadGroupKey group) {
    return read(this::storedJobs);
  }

  @Override
  public Optional<RemoteJob> job(String uid) {
    return read(() -> Optional.ofNullable(records.get(uid)).map(Field::of).map(JobRecords::read));
  }

  @Override
  public Optional<RemoteJob> save(RemoteJob job) {
    return write(
        () -> {
          Optional<RemoteJob> saved =
              Optional.of(job.withResourceVersion(Integer.toString(++version)))
                  .filter(unused -> isCurrent(job));
          saved.ifPresent(next -> records.put(job.uid(), JobRecords.write(next)));
          return saved;
        });
  }

  @Override
  public void drop(RemoteJob job) {
    write(() -> isCurrent(job) && records.remove(job.uid()) != null);
  }

  @Override
  public Optional<DrainRequest> drain() {
    return read(() -> drain);
  }

  @Override
  public void readPods(OffloadGroupKey group, List<RemoteJob> ofJobs, PodCollector collector) {
    read(pods::values).forEach(pod -> collector.add(Field.of(pod.deepCopy())));
  }

  @Override
  public Optional<Field> whole(Field pod) {
    return Optional.ofNullable(pods.get(Meta.uid(pod))).map(Field::of);
  }

  @Override
  public GroupOwners owners(List<Field> free) {
    return owners;
  }

  @Override
  public void apply(PodPatch patch) {
    if (webhookAnswer != 200) {
      throw ApiFailures.of(webhookAnswer);
    }
    if (!applyIfCurrent(patch)) {
      throw ApiFailures.of(409);
    }
  }

  private boolean applyIfCurrent(PodPatch patch) {
    return write(
        () -> {
          ObjectNode pod = pods.get(Meta.uid(patch.pod()));
          JsonNode expected = patch.body().at("/metadata/resourceVersion");
          boolean current =
              pod != null
                  && (expected.isMissingNode()
                      || expected.equals(pod.at("/metadata/resourceVersion")));
          if (current) {
            assertThat(
                    patch.body().at("/status/phase").isMissingNode()
                        || !Pods.isFinished(Field.of(pod)))
                .as("a terminal phase stays")
                .isTrue();
            change(Meta.uid(patch.pod()), patch.body());
          }
          return current;
        });
  }

  @Override
  public PodSources sources(String namespace) {
    return sources;
  }

  @Override
  public void tell(Field pod, JobCause cause, boolean isWarning) {
    told.add(cause.reason());
  }

  @Override
  public void tellRefusal(Field pod, JobCause cause) {
    refusals.add(cause.reason());
  }

  @Override
  public boolean takesGroups() {
    return read(this::reach);
  }

  @Override
  public CallResult createGroup(RemoteJob job, ChunkedDocument body) {
    return write(
        () -> {
          Reply reply =
              siteIsDown
                  ? new Reply(Verdict.PUT_OFF, false)
                  : Objects.requireNonNullElse(replies.poll(), new Reply(Verdict.ACCEPTED, true));
          if (reply.startsJob()) {
            List<String> uids = parse(body).findValuesAsText("uid");
            jobs.add(uids);
            uids.forEach(uid -> atSite.put(uid, Json.parse("{\"running\": {}}")));
          }
          return new CallResult(reply.verdict(), "4711");
        });
  }

  @Override
  public Map<String, Field> status(List<PodReference> asked) {
    read(this::reach);
    Map<String, Field> answer = new HashMap<>();
    atSite.forEach(
        (uid, state) ->
            answer.put(
                uid,
                Field.of(
                    Json.parse(
                        "{\"containers\": [{\"name\": \"main\", \"state\": " + state + "}]}"))));
    return answer;
  }

  @Override
  public void delete(Field pod) {
    write(() -> reach() && atSite.remove(Meta.uid(pod)) != null);
  }

  @Override
  public String logTail(Field pod, String container) {
    return read(this::reach) ? "last line" : "";
  }

  @Override
  public LogEvidence evidence(Field pod) {
    read(this::reach);
    return logs.getOrDefault(Meta.uid(pod), LogEvidence.FINISHED);
  }

  static JsonNode parse(ChunkedDocument body) {
    try {
      return Json.mapper().readTree(body.open());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean reach() {
    if (siteIsDown) {
      throw new SiteException(SiteException.Reach.NOT_SENT, "no connection could be made");
    }
    return true;
  }

  private boolean isCurrent(RemoteJob job) {
    return records
        .getOrDefault(job.uid(), Json.object())
        .at("/metadata/resourceVersion")
        .asText()
        .equals(job.resourceVersion());
  }

  private <T> T read(Supplier<T> reading) {
    step.run();
    return reading.get();
  }

  private <T> T write(Supplier<T> writing) {
    T result = read(writing);
    step.run();
    return result;
  }

  private static void merge(ObjectNode target, JsonNode patch) {
    patch.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            target.remove(key);
          } else if (value.isObject()) {
            merge(target.withObjectProperty(key), value);
          } else {
            target.set(key, value.deepCopy());
          }
        });
  }

  @Override
  public Registry registry() {
    return REGISTRY;
  }
}
