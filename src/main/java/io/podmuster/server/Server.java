package io.podmuster.server;

import io.podmuster.certs.CertificateFiles;
import io.podmuster.certs.CertificateProblem;
import io.podmuster.settings.ServerSettings;
import io.podmuster.settings.Settings;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** Starts Quarkus. No other command loads any of its classes. */
public final class Server {
  private Server() {}

  /**
   * Serves until the process is told to stop. Throws {@link StartupException} if it cannot start.
   */
  public static void run(ServeOptions options, Settings settings) {
    System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
    if (options.port() == options.managementPort()) {
      throw new StartupException("--port and --management-port are both " + options.port());
    }
    requireFree(options.bind(), options.port(), "--port");
    requireFree(options.bind(), options.managementPort(), "--management-port");
    if (options.tlsDir() != null) {
      try {
        CertificateFiles.read(options.tlsDir());
      } catch (CertificateProblem e) {
        throw new StartupException("--tls-dir: " + e.getMessage());
      }
    }
    configure(options, settings.server());
    Launch.prepare(options, settings);
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Quarkus.run(null, (code, problem) -> failure.set(problem));
    Throwable cause = failure.get();
    if (cause != null) {
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw cause instanceof StartupException refusal
          ? refusal
          : new StartupException("the server did not start: " + cause, failure.get());
    }
  }

  /**
   * System properties outrank the environment, where Kubernetes puts variables for every Service.
   */
  private static void configure(ServeOptions options, ServerSettings server) {
    Map.of(
            "quarkus.http.host", options.bind(),
            "quarkus.http.ssl-port", options.port(),
            "quarkus.management.host", options.bind(),
            "quarkus.management.port", options.managementPort(),
            "quarkus.http.io-threads", Math.min(4, Runtime.getRuntime().availableProcessors()),
            "quarkus.shutdown.delay", server.shutdownDelay(),
            "quarkus.log.console.json.enabled", server.logFormat() == ServerSettings.LogFormat.JSON,
            "quarkus.log.category.\"io.podmuster\".level", server.logLevel())
        .forEach((key, value) -> System.setProperty(key, value.toString()));
  }

  /** Quarkus would find this out too, but seconds later and with a stack trace. */
  private static void requireFree(String host, int port, String option) {
    if (port < 1 || port > 65_535) {
      throw new StartupException(option + " must be from 1 to 65535, not " + port);
    }
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(new InetSocketAddress(host, port));
    } catch (IOException e) {
      throw new StartupException(
          option + ": cannot listen on " + host + ":" + port + " (" + e.getMessage() + ")");
    }
  }
}
