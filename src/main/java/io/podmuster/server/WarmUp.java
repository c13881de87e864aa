package io.podmuster.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.podmuster.admission.ReviewWriter;
import io.podmuster.cluster.Threads;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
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

  /** The optimising compiler takes up a method after some 5,000 calls. */
  private static final int ENOUGH = 10_000;

  /** A burst opens new connections, so the handshake needs practice too. */
  private static final int REVIEWS_PER_CONNECTION = 200;

  private record Sample(String path, @SuppressWarnings("ArrayRecordComponent") byte[] body) {}

  /** Known to this process alone, since it stands in for a client certificate. */
  private final String token = UUID.randomUUID().toString();

  private final Features features;
  private volatile boolean done;

  WarmUp(Features features) {
    this.features = features;
  }

  /** Call once the port is open. */
  void start() {
    Duration limit = features.settings().server().warmUp();
    if (limit.isZero()) {
      done = true;
    } else {
      Threads.start("warm-up", () -> run(limit));
    }
  }

  boolean isDone() {
    return done;
  }

  boolean sent(HttpServerRequest request) {
    return !done && token.equals(request.getHeader(HEADER));
  }

  private void run(Duration limit) {
    try {
      List<Sample> samples = samples();
      while (!features.tls().identity().isValid()) {
        Thread.sleep(20);
      }
      long end = System.nanoTime() + limit.toNanos();
      int sent = 0;
      while (sent < ENOUGH && System.nanoTime() - end < 0) {
        sent += sendOverOneConnection(samples, end);
      }
      LOG.infof("Warmed up with %s reviews", Integer.toString(sent));
    } catch (IOException | GeneralSecurityException | InterruptedException e) {
      LOG.warnf("The warm-up ended early, so the first reviews will be slower: %s", e.toString());
    } finally {
      done = true;
    }
  }

  private int sendOverOneConnection(List<Sample> samples, long end)
      throws IOException, GeneralSecurityException {
    ServeOptions options = Server.launch().options();
    InetAddress bound = InetAddress.getByName(options.bind());
    String host =
        (bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound).getHostAddress();
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, new TrustManager[] {features.tls().identity().trustInItself()}, null);
    SSLSocketFactory sockets = context.getSocketFactory();
    int sent = 0;
    while (sent < REVIEWS_PER_CONNECTION && System.nanoTime() - end < 0) {
      Sample sample = samples.get(sent++ % samples.size());
      HttpsURLConnection call =
          (HttpsURLConnection)
              URI.create(
                      "https://"
                          + (host.contains(":") ? "[" + host + "]" : host)
                          + ":"
                          + options.port()
                          + sample.path())
                  .toURL()
                  .openConnection(Proxy.NO_PROXY);
      call.setSSLSocketFactory(sockets);
      // The trust manager has already made sure that this is our own certificate.
      call.setHostnameVerifier((name, session) -> name.contains(host));
      call.setConnectTimeout(10_000);
      call.setReadTimeout(10_000);
      call.setDoOutput(true);
      call.setRequestProperty("Content-Type", "application/json");
      call.setRequestProperty(HEADER, token);
      call.getOutputStream().write(sample.body());
      try (InputStream answer = call.getInputStream()) {
        answer.readAllBytes();
      }
    }
    return sent;
  }

  /** Mostly pods, as in a real burst. */
  private static List<Sample> samples() throws IOException {
    List<Sample> samples = new ArrayList<>();
    try (InputStream file = WarmUp.class.getResourceAsStream("/warm-up.yaml")) {
      for (JsonNode object : new YAMLMapper().readTree(file)) {
        byte[] review = ReviewWriter.requestToCreate(object, "podmuster-warm-up");
        boolean isPod = Kinds.POD.describes(Field.of(object));
        samples.addAll(
            Collections.nCopies(
                isPod ? 4 : 1,
                new Sample(isPod ? "/mutate?timeout=5s" : "/validate?timeout=5s", review)));
      }
    }
    return samples;
  }
}
