package io.podmuster.e2e.harness;

import io.podmuster.testing.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/**
 * The one cluster of this JVM, started at first use, for tests and for programs such as the demo.
 */
public final class Testbed {
  private static @Nullable Testbed shared;
  private static @Nullable Throwable failure;

  private final @Nullable ControlPlane controlPlane;
  private final Access access;
  private final Api api;
  private final Path kubeconfig;
  private final Installation podmuster;

  private Testbed(Optional<Access> outside, Supplier<ControlPlane> local) {
    controlPlane = outside.isPresent() ? null : local.get();
    access = outside.orElseGet(() -> controlPlane.access());
    api = new Api(access);
    kubeconfig = access.writeKubeconfig();
    String host = "localhost";
    if (outside.isPresent()) {
      OutsideCluster.prepare(api);
      host = System.getenv().getOrDefault(OutsideCluster.HOST, host);
    }
    podmuster = new Installation(access, host);
  }

  public static synchronized Testbed get() {
    if (shared == null && failure == null) {
      try {
        shared = new Testbed(OutsideCluster.connect(System.getenv()), ControlPlane::withStandIns);
      } catch (RuntimeException | AssertionError e) {
        failure = e;
      }
    }
    if (shared == null) {
      throw new IllegalStateException("The test cluster did not start: " + failure, failure);
    }
    return shared;
  }

  /** A local cluster for real operators, with PriorityClasses and no stand-in CRD. */
  public static Testbed withRealKinds(Consumer<Api> installKinds) {
    return new Testbed(Optional.empty(), () -> ControlPlane.withRealKinds(installKinds));
  }

  /** A test that needs the processes themselves does not apply to an outside cluster. */
  public ControlPlane controlPlane() {
    Assumptions.assumeTrue(controlPlane != null, "an outside cluster's processes are out of reach");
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
