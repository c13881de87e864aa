package io.podmuster.cli;

import io.podmuster.cluster.Cluster;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a cluster and a namespace, spelt as kubectl spells them. */
final class ClusterOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The kubeconfig file (default: KUBECONFIG, then ~/.kube/config).")
  private @Nullable Path kubeconfig;

  @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig context to use.")
  private @Nullable String context;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "The namespace (default: that of the context, else \"default\").")
  private @Nullable String namespace;

  @Nullable Path kubeconfig() {
    return kubeconfig;
  }

  @Nullable String context() {
    return context;
  }

  Cluster connect() {
    return Cluster.connect(kubeconfig, context);
  }

  /** The namespace that the user gave, else that of the cluster's context. */
  String namespaceOr(Cluster cluster) {
    return namespace().orElseGet(cluster::defaultNamespace);
  }

  /** The namespace that the user gave. */
  Optional<String> namespace() {
    return Optional.ofNullable(namespace).filter(name -> !name.isEmpty());
  }
}
