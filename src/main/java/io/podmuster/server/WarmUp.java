package io.podmuster.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.podmuster.admission.ReviewWriter;
import io.podmuster.certs.ServingIdentity;
import io.podmuster.cluster.Threads;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Settings;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jboss.logging.Logger;

/**
 * Sends reviews to this replica's own port before it reports ready, so that the first real ones
 * meet compiled code. They are neither counted nor logged.
 */
@Singleton
final class WarmUp {
  private static final Logger LOG = Logger.getLogger(WarmUp.class);
  private static final String HEADER = "Podmuster-Warm-Up";

  /** Ends a long warm-up: by then whatever a review calls often is optimised. */
  private static final int ENOUGH = 10_000;

  /** A burst opens new connections, so the handshake needs practice too. */
  private static final int REVIEWS_PER_CONNECTION = 200;

  private static final int TIMEOUT_MILLIS = 10_000;
  private static final String LENGTH = "Content-Length:";

  /** Known to this process alone, since it stands in for a client certificate. */
  private final String token = UUID.randomUUID().toString();

  private final ServeOptions options;
  private final Duration limit;
  private final ServingIdentity identity;
  private volatile boolean done;

  WarmUp(ServeOptions options, Settings settings, ServerTls tls) {
    this.options = options;
    this.limit = settings.server().warmUp();
    this.identity = tls.identity();
  }

  /** Call once the port is open. */
  void start() {
    if (limit.isZero()) {
      done = true;
    } else {
      Threads.start("warm-up", this::run);
    }
  }

  boolean isDone() {
    return done;
  }

  boolean sent(HttpServerRequest request) {
    return !done && token.equals(request.getHeader(HEADER));
  }

  private void run() {
    try {
      List<byte[]> samples = samples();
      while (!identity.isValid()) {
        Thread.sleep(20);
      }
      long end = System.nanoTime() + limit.toNanos();
      int sent = 0;
      do {
        sent += sendOverOneConnection(samples, end);
      } while (sent < ENOUGH && System.nanoTime() - end < 0);
      LOG.infof("Warmed up with %s reviews", Integer.toString(sent));
    } catch (IOException | GeneralSecurityException | InterruptedException e) {
      LOG.warnf("The warm-up ended early, so the first reviews will be slower: %s", e.toString());
    } finally {
      done = true;
    }
  }

  /**
   * On a plain socket, so that the compiler spends its time on the server and not on an HTTP
   * client.
   */
  private int sendOverOneConnection(List<byte[]> samples, long end)
      throws IOException, GeneralSecurityException {
    InetAddress bound = InetAddress.getByName(options.bind());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, new TrustManager[] {identity.trustInItself()}, null);
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.connect(
          new InetSocketAddress(
              bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound, options.port()),
          TIMEOUT_MILLIS);
      try (Socket secure =
          context.getSocketFactory().createSocket(socket, null, options.port(), true)) {
        BufferedReader answers =
            new BufferedReader(
                new InputStreamReader(secure.getInputStream(), StandardCharsets.ISO_8859_1));
        int sent = 0;
        // Each sample at least once: loading its classes is the slowest part.
        while (sent < samples.size()
            || (sent < REVIEWS_PER_CONNECTION && System.nanoTime() - end < 0)) {
          secure.getOutputStream().write(samples.get(sent++ % samples.size()));
          skipAnswer(answers);
        }
        return sent;
      }
    }
  }

  private static void skipAnswer(BufferedReader answers) throws IOException {
    String status = answers.readLine();
    if (status == null || !status.startsWith("HTTP/1.1 200")) {
      throw new IOException("a review was answered with " + status);
    }
    long length = 0;
    for (String header = answers.readLine();
        header != null && !header.isEmpty();
        header = answers.readLine()) {
      if (header.regionMatches(true, 0, LENGTH, 0, LENGTH.length())) {
        length = Long.parseLong(header.substring(LENGTH.length()).strip());
      }
    }
    if (answers.skip(length) < length) {
      throw new IOException("an answer ended early");
    }
  }

  private byte[] request(String path, byte[] review) {
    return String.join(
            "\r\n",
            "POST " + path + "?timeout=5s HTTP/1.1",
            "Host: localhost",
            "Content-Type: application/json",
            HEADER + ": " + token,
            LENGTH + " " + review.length,
            "",
            new String(review, StandardCharsets.ISO_8859_1))
        .getBytes(StandardCharsets.ISO_8859_1);
  }

  /** Mostly pods, as in a real burst. */
  private List<byte[]> samples() throws IOException {
    List<byte[]> samples = new ArrayList<>();
    try (InputStream file = WarmUp.class.getResourceAsStream("/warm-up.yaml")) {
      for (JsonNode object : new YAMLMapper().readTree(file)) {
        byte[] review = ReviewWriter.requestToCreate(object, "podmuster-warm-up");
        boolean isPod = Kinds.POD.describes(Field.of(object));
        samples.addAll(
            Collections.nCopies(isPod ? 4 : 1, request(isPod ? "/mutate" : "/validate", review)));
      }
    }
    return samples;
  }
}
