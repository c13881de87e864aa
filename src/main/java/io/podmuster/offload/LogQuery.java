package io.podmuster.offload;

import io.podmuster.kube.Names;
import io.podmuster.kube.Ordinals;
import java.util.Map;
import java.util.Set;

/**
 * Which part of which log is wanted. The parameters are named as in Kubernetes' own log route.
 *
 * @param container empty for the pod's default one
 * @param tailLines 0 for all, and likewise {@code limitBytes}
 */
public record LogQuery(
    String namespace, String pod, String container, int tailLines, int limitBytes, boolean follow) {
  private static final Set<String> PARAMETERS =
      Set.of("container", "tailLines", "limitBytes", "follow");

  /** Throws IllegalArgumentException, with a message for the user. */
  public LogQuery {
    if (!Names.isDnsLabel(namespace)
        || !Names.isDnsSubdomain(pod)
        || !(container.isEmpty() || Names.isDnsLabel(container))) {
      throw new IllegalArgumentException("the namespace, pod or container is no valid name");
    }
    if (tailLines < 0 || limitBytes < 0) {
      throw new IllegalArgumentException("a number of lines or bytes cannot be negative");
    }
    if (tailLines > 0 && limitBytes > 0) {
      throw new IllegalArgumentException(
          "interLink limits a log by lines or by bytes, not by both");
    }
  }

  static LogQuery parse(String namespace, String pod, Map<String, String> parameters) {
    if (!PARAMETERS.containsAll(parameters.keySet())) {
      throw new IllegalArgumentException(
          "the parameters are container, tailLines, limitBytes and follow");
    }
    return new LogQuery(
        namespace,
        pod,
        parameters.getOrDefault("container", ""),
        number(parameters, "tailLines"),
        number(parameters, "limitBytes"),
        "true".equals(parameters.get("follow")));
  }

  /** The path and query of the route. */
  public String path() {
    return "/logs/%s/%s?container=%s&tailLines=%s&limitBytes=%s&follow=%s"
        .formatted(namespace, pod, container, tailLines, limitBytes, follow);
  }

  /** What a client certificate's proof is good for: this request, and no more of the log. */
  public String purpose() {
    return "GET " + path();
  }

  private static int number(Map<String, String> parameters, String name) {
    return (int)
        Ordinals.parse(parameters.getOrDefault(name, "0"))
            .orElseThrow(() -> new IllegalArgumentException(name + " must be a whole number"));
  }
}
