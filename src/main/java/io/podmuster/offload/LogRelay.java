package io.podmuster.offload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.cluster.Cluster;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.OffloadKeys;
import io.podmuster.kube.Pods;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.offload.plan.RemoteJob.State;
import io.podmuster.settings.Settings;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/** Relays an offloaded pod's log from its site to a caller who may read it. */
public final class LogRelay {
  /** The API server's proxy drops Authorization, so the same value may come under this name. */
  public static final String HEADER = "Podmuster-Authorization";

  /** Each stream may hold a thread, and none may crowd out admission. */
  private static final int MOST_STREAMS = 64;

  private static final int MOST_STREAMS_OF_A_USER = 16;

  /** Whoever may create service accounts is any number of users. */
  private static final int MOST_STREAMS_OF_A_NAMESPACE = 32;

  /** Access is checked once, so a stream ends when a kubelet's idle one would. */
  private static final Duration LONGEST_STREAM = Duration.ofHours(4);

  /** The caller's side. Exactly one of {@code refuse} and {@code end} is called, last. */
  public interface Response {
    void refuse(int status, String message);

    void start();

    /** Blocks until the chunk is on its way, and throws if the caller has gone. */
    void write(byte[] chunk);

    void end(boolean isComplete);

    void onClose(Runnable action);

    boolean isClosed();
  }

  private final Cluster cluster;
  private final JobRecords records;
  private final LogAccess access;
  private final Supplier<Settings> settings;
  private final MeterRegistry meters;
  private final Map<String, InterLink> sites = new ConcurrentHashMap<>();
  private final LogQueues queues;
  private final Slots userStreams = new Slots(MOST_STREAMS, MOST_STREAMS_OF_A_USER);
  private final Slots namespaceStreams = new Slots(MOST_STREAMS, MOST_STREAMS_OF_A_NAMESPACE);

  public LogRelay(Cluster cluster, Supplier<Settings> settings, Clock clock, MeterRegistry meters) {
    this.cluster = cluster;
    this.records = new JobRecords(cluster, settings.get().server().namespace());
    this.access = new LogAccess(cluster, clock);
    this.queues = new LogQueues(clock);
    this.settings = settings;
    this.meters = meters;
  }

  /**
   * Never blocks.
   *
   * @param address where the request came from
   */
  public void serve(
      String namespace,
      String pod,
      Map<String, String> parameters,
      String address,
      String credentials,
      Response response) {
    try {
      if (settings.get().offload().endpoints().isEmpty()) {
        throw new LogRefusal(404, "offloading is off: no endpoint is configured");
      }
      LogQuery query = parse(namespace, pod, parameters);
      queues.enter(
          address,
          credentials,
          access.authentication(credentials, query),
          user -> serve(user, query, response),
          response);
    } catch (LogRefusal e) {
      response.refuse(e.status(), String.valueOf(e.getMessage()));
    }
  }

  private void serve(ObjectNode user, LogQuery query, Response response) {
    access.authorize(user, query);
    Field pod =
        cluster
            .get(Kinds.POD, query.namespace(), query.pod())
            .orElseThrow(() -> new LogRefusal(404, "pod " + query.pod() + " does not exist"));
    RemoteJob job = job(pod);
    String container = container(pod, query);
    stream(
        job,
        pod,
        container,
        query,
        response,
        takeStream(user.path("user").asText(), query.namespace()));
  }

  /** Returns what gives the stream back. */
  private Runnable takeStream(String user, String namespace) {
    if (userStreams.take(user)) {
      if (namespaceStreams.take(namespace)) {
        return () -> {
          userStreams.release(user);
          namespaceStreams.release(namespace);
        };
      }
      userStreams.release(user);
    }
    throw new LogRefusal(
        429,
        "too many logs are being read: at most %d for a user, %d for a namespace and %d in all"
            .formatted(MOST_STREAMS_OF_A_USER, MOST_STREAMS_OF_A_NAMESPACE, MOST_STREAMS));
  }

  private static LogQuery parse(String namespace, String pod, Map<String, String> parameters) {
    try {
      return LogQuery.parse(namespace, pod, parameters);
    } catch (IllegalArgumentException e) {
      throw new LogRefusal(400, String.valueOf(e.getMessage()));
    }
  }

  /** The record decides which site is asked, and only about a pod that it lists. */
  private RemoteJob job(Field pod) {
    String name = Meta.name(pod);
    if (pod.label(Keys.OFFLOAD).isAbsent()) {
      throw new LogRefusal(404, "pod " + name + " is not offloaded; use kubectl logs");
    }
    Optional<RemoteJob> job =
        records
            .get(pod.annotation(OffloadKeys.JOB_UID).text())
            .filter(
                found ->
                    found.state() != State.PREPARED
                        && found.state() != State.WITHDRAWN
                        && found.state() != State.CLOSED)
            .filter(
                found ->
                    found.members().stream()
                        .anyMatch(
                            member -> member.uid().equals(Meta.uid(pod)) && !member.deleted()));
    return job.orElseThrow(
        () ->
            Pods.isFinished(pod) || Meta.isTerminating(pod)
                ? new LogRefusal(
                    410,
                    "the site has no log of pod "
                        + name
                        + "; if it ran, 'kubectl describe pod' shows its last lines")
                : new LogRefusal(
                    409, "pod " + name + " has not been sent yet; its Events say why"));
  }

  private static String container(Field pod, LogQuery query) {
    List<String> names =
        Pods.containers(pod).stream().map(container -> container.get("name").text()).toList();
    String preferred = pod.annotation("kubectl.kubernetes.io/default-container").text();
    if (query.container().isEmpty()) {
      return names.contains(preferred) ? preferred : names.get(0);
    }
    if (!names.contains(query.container())) {
      throw new LogRefusal(
          400,
          "pod %s has no container %s, only %s"
              .formatted(query.pod(), query.container(), String.join(", ", names)));
    }
    return query.container();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The last stage answers the caller itself.
  private void stream(
      RemoteJob job,
      Field pod,
      String container,
      LogQuery query,
      Response response,
      Runnable release) {
    AtomicBoolean started = new AtomicBoolean();
    CompletableFuture<?> exchange =
        open(
            job,
            site ->
                site.logs(
                    pod,
                    container,
                    query,
                    () -> {
                      started.set(true);
                      response.start();
                    },
                    response::write));
    response.onClose(() -> exchange.cancel(true));
    exchange
        .copy()
        .orTimeout(LONGEST_STREAM.toSeconds(), TimeUnit.SECONDS)
        .whenComplete(
            (done, failure) -> {
              exchange.cancel(true);
              release.run();
              if (failure == null || started.get()) {
                response.end(failure == null);
              } else {
                response.refuse(
                    502,
                    "endpoint "
                        + job.endpoint()
                        + " gave no log: "
                        + SiteConnection.explain(failure).clause());
              }
            });
  }

  private CompletableFuture<?> open(
      RemoteJob job, Function<InterLink, CompletableFuture<?>> request) {
    try {
      return request.apply(
          sites.computeIfAbsent(job.endpoint(), name -> new InterLink(name, settings, meters)));
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }
}
