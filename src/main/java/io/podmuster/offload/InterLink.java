package io.podmuster.offload;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import io.podmuster.kube.OffloadKeys;
import io.podmuster.offload.SiteConnection.Reply;
import io.podmuster.offload.SiteException.Reach;
import io.podmuster.offload.pack.ChunkedDocument;
import io.podmuster.offload.pack.Packer;
import io.podmuster.offload.plan.CallResult;
import io.podmuster.offload.plan.LogEvidence;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.settings.OffloadSettings.Endpoint;
import io.podmuster.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** interLink's routes at one named endpoint, whose settings are read anew for each call. */
final class InterLink implements Site {
  /** For every route but the group call. */
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private static final int TAIL_LINES = 20;

  /** What a kubelet keeps of a log as a termination message. */
  private static final int TAIL_CHARACTERS = 2048;

  private static final Set<Integer> NO_LOG_ROUTE = Set.of(404, 405, 501);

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
  public CallResult createGroup(RemoteJob job, ChunkedDocument body) {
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
  public Map<String, Field> status(List<PodReference> pods) {
    if (pods.isEmpty()) {
      // An empty list would fetch the status of every pod that the server has ever seen.
      return Map.of();
    }
    ChunkedDocument body = new ChunkedDocument();
    try (JsonGenerator out = Json.mapper().createGenerator(body)) {
      out.writeStartArray();
      for (PodReference pod : pods) {
        out.writeTree(pod.toJson());
      }
      out.writeEndArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    StatusAnswer answer = new StatusAnswer();
    read("/status", "podmuster", body, answer::add);
    try {
      return answer.entries(pods);
    } catch (SiteException e) {
      throw counted("/status", e);
    }
  }

  @Override
  public void delete(Field pod) {
    call("/delete", session(pod), Packer.reference(pod));
  }

  @Override
  public String logTail(Field pod, String container) {
    // A line can have any length, and a character four bytes.
    StringBuilder bytes = new StringBuilder();
    read(
        "/getLogs",
        session(pod),
        ChunkedDocument.of(logRequest(pod, container, TAIL_LINES, 0, false)),
        chunk -> {
          bytes.append(new String(chunk, StandardCharsets.ISO_8859_1));
          bytes.delete(0, Math.max(0, bytes.length() - 4 * TAIL_CHARACTERS));
          return true;
        });
    String tail =
        new String(bytes.toString().getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    return tail.substring(Math.max(0, tail.length() - TAIL_CHARACTERS));
  }

  @Override
  public LogEvidence evidence(Field pod) {
    List<String> containers = PodReference.of(pod).containers();
    String last = containers.get(containers.size() - 1);
    ScriptLines lines = new ScriptLines(last);
    try {
      read(
          "/getLogs",
          session(pod),
          ChunkedDocument.of(logRequest(pod, last, 0, 0, false)),
          lines::read);
      return lines.evidence();
    } catch (SiteException e) {
      if (NO_LOG_ROUTE.contains(e.code())) {
        return LogEvidence.NONE;
      }
      throw e;
    }
  }

  /** Streams a log. Cancelling the result ends the stream. */
  CompletableFuture<?> logs(
      Field pod, String container, LogQuery query, Runnable onStart, Consumer<byte[]> chunks) {
    return connection.start(
        endpoint(),
        "/getLogs",
        session(pod),
        ChunkedDocument.of(
            logRequest(pod, container, query.tailLines(), query.limitBytes(), query.follow())),
        code -> {
          if (code != 200) {
            throw counted("/getLogs", SiteException.answered(code, "/getLogs"));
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
      Reply reply = connection.post(endpoint(), route, session, ChunkedDocument.of(body), TIMEOUT);
      if (reply.code() != 200) {
        throw SiteException.answered(reply.code(), route);
      }
      return reply;
    } catch (SiteException e) {
      throw counted(route, e);
    }
  }

  private void read(String route, String session, ChunkedDocument body, Predicate<byte[]> reader) {
    try {
      int code = connection.exchange(endpoint(), route, session, body, TIMEOUT, reader);
      if (code != 200) {
        throw SiteException.answered(code, route);
      }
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
