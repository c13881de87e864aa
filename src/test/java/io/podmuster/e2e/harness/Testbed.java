package io.podmuster.e2e.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one cluster of this JVM, started at first use, for tests and for programs such as the demo.
 */
public final class Testbed {
  private static @Nullable Testbed shared;
  private static @Nullable Throwable failure;

  private final ControlPlane controlPlane = new ControlPlane();
  private final Access access = controlPlane.access();
  private final Api api = new Api(access);
  private final Path kubeconfig = access.writeKubeconfig();
  private final Installation podmuster = new Installation(access);

  private Testbed() {}

  public static synchronized Testbed get() {
    if (shared == null && failure == null) {
      try {
        shared = new Testbed();
      } catch (RuntimeException | AssertionError e) {
        failure = e;
      }
    }
    if (shared == null) {
      throw new IllegalStateException("The test cluster did not start: " + failure, failure);
    }
    return shared;
  }

  public ControlPlane controlPlane() {
    return controlPlane;
  }

  public Access access() {
    return access;
  }

  public Api api() {
    return api;
  }

  public Crds crds() {
    return new Crds(api);
  }

  public Installation podmuster() {
    return podmuster;
  }

  /** The administrator's. */
  public Path kubeconfig() {
    return kubeconfig;
  }

  public Command kubectl(String input, List<String> arguments) {
    return Command.run(
        Stream.concat(Stream.of(Command.tool("kubectl")), arguments.stream()).toList(),
        Map.of(
            "KUBECONFIG",
            kubeconfig.toString(),
            "KUBECACHEDIR",
            kubeconfig.resolveSibling("cache").toString()),
        input);
  }
}
