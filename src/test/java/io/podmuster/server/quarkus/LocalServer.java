package io.podmuster.server.quarkus;

import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.server.ServeOptions;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Await;
import io.podmuster.testing.Identity;
import io.podmuster.testing.ManagementClient;
import io.podmuster.testing.Scratch;
import io.podmuster.testing.WebhookClient;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.test.Mock;
import io.quarkus.test.junit.QuarkusTestProfile;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logmanager.formatters.PatternFormatter;

/**
 * Takes the command line's place for a server in the tests' own JVM: on loopback, without a
 * cluster, and with its certificate and settings in files that a test may rewrite.
 */
@Singleton
class LocalServer {
  /** Anyone may send reviews, and take their time. Each profile costs a start of Quarkus. */
  public static class Open implements QuarkusTestProfile {
    @Override
    public Map<String, String> getConfigOverrides() {
      return config("server: {warmUp: 0s, shutdownDelay: 0s, bodyTimeout: 2m}");
    }
  }

  /** Mutual TLS, and three seconds for a body. */
  public static class Guarded implements QuarkusTestProfile {
    @Override
    public Map<String, String> getConfigOverrides() {
      return config(
          """
          server: {warmUp: 0s, shutdownDelay: 0s, bodyTimeout: 3s}
          certificates: {clientCaFile: 'CLIENTS', clientNames: ['API_SERVER']}""");
    }
  }

  final Identity apiServer = Identity.generate();

  /** Passes the handshake of mutual TLS, under a name that may not send reviews. */
  final Identity neighbour = Identity.generate();

  final Path folder = Scratch.folder("server");
  final ManagementClient management;

  private final int port;
  private final String settings;
  private final List<String> log = new CopyOnWriteArrayList<>();
  private Identity serving = Identity.generate();

  LocalServer(
      @ConfigProperty(name = "quarkus.http.test-ssl-port") int port,
      @ConfigProperty(name = "quarkus.management.test-port") int managementPort,
      @ConfigProperty(name = "local-server.settings") String settings) {
    Path clients =
        Scratch.write(
            folder.resolve("clients.crt"), apiServer.certificate() + neighbour.certificate());
    this.port = port;
    this.management = new ManagementClient(managementPort);
    this.settings =
        settings
            .replace("API_SERVER", apiServer.commonName())
            .replace("CLIENTS", clients.toString());
    serving.writeTo(folder);
    writeSettings("");
  }

  private static Map<String, String> config(String settings) {
    return Map.of(
        "local-server.settings", settings,
        "quarkus.http.host", "127.0.0.1",
        "quarkus.http.test-host", "127.0.0.1",
        "quarkus.http.test-ssl-port", Integer.toString(Scratch.freePort()),
        "quarkus.management.host", "127.0.0.1",
        "quarkus.management.test-port", Integer.toString(Scratch.freePort()),
        "quarkus.log.category.\"io.podmuster\".level", "INFO",
        "quarkus.log.console.enabled", "false");
  }

  @Mock
  @Produces
  @Singleton
  ServeOptions options() {
    return new ServeOptions(
        "127.0.0.1", port, management.port(), folder, null, true, settingsFile());
  }

  @Mock
  @Produces
  @Singleton
  Settings settingsAtStart() {
    return SettingsLoader.parse(settings);
  }

  void recordLog(@Observes StartupEvent event) {
    PatternFormatter format = new PatternFormatter("%p %s%e");
    Logger.getLogger("")
        .addHandler(
            new Handler() {
              @Override
              public void publish(LogRecord record) {
                log.add(format.format(record));
              }

              @Override
              public void flush() {}

              @Override
              public void close() {}
            });
  }

  /** The registry outlives a server, and the next profile's would show this one's gauges. */
  void forgetMeters(@Observes ShutdownEvent event, MeterRegistry meters) {
    meters.clear();
  }

  /** Waits for readiness, and forgets what earlier tests have logged. */
  void startTest() {
    Await.until("readiness", () -> management.text("/readyz").isPresent());
    log.clear();
  }

  /** Each entry starts with its level. */
  String log() {
    return String.join("\n", log);
  }

  /** Adds to the profile's settings. */
  void writeSettings(String more) {
    Scratch.write(settingsFile(), settings + "\n" + more);
  }

  /** Writes the pair, and waits until the server has taken it. */
  void serve(Identity next) {
    serving = next;
    next.writeTo(folder);
    Await.until("the new pair", () -> log().contains(next.commonName()));
  }

  /** One that shows no certificate. */
  WebhookClient client(HttpClient.Version version) {
    return new WebhookClient(port, Identity.trusting(serving.certificate()), version);
  }

  WebhookClient client() {
    return client(HttpClient.Version.HTTP_1_1);
  }

  WebhookClient clientAs(Identity own) {
    return new WebhookClient(port, own.calling(serving));
  }

  private Path settingsFile() {
    return folder.resolve("settings.yaml");
  }
}
