package io.podmuster.cli;

import io.podmuster.server.ServeOptions;
import io.podmuster.server.Server;
import io.podmuster.server.StartupException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Run the webhooks and the controllers.", sortOptions = false)
final class ServeCommand implements Callable<Integer> {
  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The HTTPS port of the webhooks (default: 8443).")
  private int port = 8443;

  @Option(
      names = "--management-port",
      paramLabel = "PORT",
      description = "The HTTP port of probes and metrics (default: 8080).")
  private int managementPort = 8080;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "The address of both ports (default: 0.0.0.0, every interface).")
  private String bind = "0.0.0.0";

  @Option(
      names = "--tls-dir",
      paramLabel = "FOLDER",
      description = "Holds tls.crt and tls.key. Without it Podmuster issues its own certificate.")
  private @Nullable Path tlsDir;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description =
          "The kubeconfig file (default: KUBECONFIG, ~/.kube/config, then the pod's ServiceAccount).")
  private @Nullable Path kubeconfig;

  @Option(
      names = "--no-cluster",
      description = "Judge from the request alone, and run no controller.")
  private boolean noCluster;

  @Mixin private ConfigOption config = new ConfigOption();

  @Override
  public Integer call() {
    if (noCluster && kubeconfig != null) {
      throw new CommandException("--no-cluster and --kubeconfig exclude each other");
    }
    try {
      Server.run(
          new ServeOptions(
              bind, port, managementPort, tlsDir, kubeconfig, noCluster, config.file()),
          config.load().settings());
      return ExitCode.PASSED;
    } catch (StartupException e) {
      throw new CommandException(String.valueOf(e.getMessage()), e);
    }
  }
}
