package io.podmuster.offload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import io.podmuster.kube.OffloadKeys;
import io.podmuster.offload.SiteConnection.Reply;
import io.podmuster.offload.SiteException.Reach;
import io.podmuster.offload.pack.Packer;
import io.podmuster.offload.plan.CallResult;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.settings.OffloadSettings.Endpoint;
import io.podmuster.settings.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** interLink's routes at one named endpoint, whose settings are read anew for each call. */
final class InterLink implements Site {
  /** For every route but the group call. */
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private static final int TAIL_LINES = 20;

  /** What a kubelet keeps of a log as a termination message. */
  private static final int TAIL_CHARACTERS = 2048;

  private final String name;
  private final Supplier<Settings> settings;
  private final MeterRegistry meters;
  private final SiteConnection connection = new SiteConnection();

  InterLink(String name, Supplier<Settings> settings, MeterRegistry meters) {
    this.name = name;
    this.settings = settings;
    this.meters = meters;
  }

  @Override
  public boolean takesGroups() {
    return call("/pinglink", "podmuster", Json.object()).json().get("capabilities").items().stream()
        .anyMatch(capability -> capability.is("pod-group-create"));
  }

  @Override
  public CallResult createGroup(RemoteJob job, JsonNode body) {
    CallResult result;
    try {
      Endpoint endpoint = endpoint();
      result =
          GroupAnswers.read(
              connection.post(
                  endpoint, "/createPodGroup", job.uid(), body, endpoint.timings().call()),
              job);
    } catch (SiteException e) {
      result = GroupAnswers.read(e);
    }
    meters
        .counter(
            "podmuster_offload_calls",
            "endpoint",
            name,
            "result",
            result.verdict().name().toLowerCase(Locale.ROOT))
        .increment();
    return result;
  }

  @Override
  public Map<String, Field> status(List<Field> pods) {
    if (pods.isEmpty()) {
      // An empty list would fetch the status of every pod that the server has ever seen.
      return Map.of();
    }
    ArrayNode body = Json.array();
    pods.forEach(pod -> body.add(Packer.reference(pod)));
    Field answer = call("/status", "podmuster", body).json();
    // interLink writes no entries as null, and answers 200 with no body when its plugin's is
    // garbled.
    if (!answer.node().isArray() && !answer.node().isNull()) {
      throw counted(
          "/status", new SiteException(Reach.ANSWERED, "its answer to /status is no list"));
    }
    Map<String, Field> entries = new HashMap<>();
    answer.items().forEach(entry -> entries.put(entry.get("UID").text(), entry));
    return entries;
  }

  @Override
  public void delete(Field pod) {
    call("/delete", session(pod), Packer.reference(pod));
  }

  @Override
  public String logTail(Field pod, String container) {
    String tail =
        call("/getLogs", session(pod), logRequest(pod, container, TAIL_LINES, 0, false)).text();
    return tail.substring(Math.max(0, tail.length() - TAIL_CHARACTERS));
  }

  /** Streams a log. Cancelling the result ends the stream. */
  CompletableFuture<?> logs(
      Field pod, String container, LogQuery query, Runnable onStart, Consumer<byte[]> chunks) {
    return connection.start(
        endpoint(),
        "/getLogs",
        session(pod),
        logRequest(pod, container, query.tailLines(), query.limitBytes(), query.follow()),
        code -> {
          if (code != 200) {
            throw counted(
                "/getLogs",
                new SiteException(Reach.ANSWERED, "it answered " + code + " to /getLogs"));
          }
          onStart.run();
          return chunks;
        });
  }

  private static ObjectNode logRequest(
      Field pod, String container, int tailLines, int limitBytes, boolean follow) {
    ObjectNode request =
        Json.object()
            .put("Namespace", Meta.namespace(pod))
            .put("PodUID", Meta.uid(pod))
            .put("PodName", Meta.name(pod))
            .put("ContainerName", container);
    request.putObject("Opts").put("Tail", tailLines).put("Bytes", limitBytes).put("Follow", follow);
    return request;
  }

  private Reply call(String route, String session, JsonNode body) {
    try {
      Reply reply = connection.post(endpoint(), route, session, body, TIMEOUT);
      if (reply.code() != 200) {
        throw new SiteException(Reach.ANSWERED, "it answered " + reply.code() + " to " + route);
      }
      return reply;
    } catch (SiteException e) {
      throw counted(route, e);
    }
  }

  private SiteException counted(String route, SiteException failure) {
    meters.counter("podmuster_offload_site_errors", "endpoint", name, "route", route).increment();
    return failure;
  }

  private Endpoint endpoint() {
    return settings
        .get()
        .offload()
        .endpoint(name)
        .orElseThrow(
            () ->
                new SiteException(
                    Reach.NOT_SENT, "it is no longer in the setting offload.endpoints"));
  }

  private static String session(Field pod) {
    String job = pod.annotation(OffloadKeys.JOB_UID).text();
    return Names.isDnsLabel(job) ? job : "podmuster";
  }
}
