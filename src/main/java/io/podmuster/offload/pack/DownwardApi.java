package io.podmuster.offload.pack;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a pod can learn of itself. Its node and addresses are empty, since it has none here. */
final class DownwardApi {
  private static final Pattern ONE_KEY =
      Pattern.compile("metadata\\.(labels|annotations)\\['(.+)']");

  private DownwardApi() {}

  /** The value of a {@code fieldRef} or {@code resourceFieldRef} in {@code source}. */
  static String value(Field pod, Field source, String container) {
    Field resource = source.get("resourceFieldRef");
    return resource.isPresent()
        ? resource(pod, resource, container)
        : field(pod, source.get("fieldRef", "fieldPath").text());
  }

  private static String field(Field pod, String path) {
    Matcher key = ONE_KEY.matcher(path);
    if (key.matches()) {
      return pod.get("metadata", key.group(1)).key(key.group(2)).text();
    }
    return switch (path) {
      case "metadata.name" -> Meta.name(pod);
      case "metadata.namespace" -> Meta.namespace(pod);
      case "metadata.uid" -> Meta.uid(pod);
      case "metadata.labels" -> lines(pod.get("metadata", "labels"));
      case "metadata.annotations" -> lines(pod.get("metadata", "annotations"));
      case "spec.serviceAccountName" -> pod.get("spec", "serviceAccountName").text();
      default -> "";
    };
  }

  private static String lines(Field map) {
    return new TreeMap<>(map.entries())
        .entrySet().stream()
            .map(entry -> entry.getKey() + "=" + entry.getValue().node())
            .collect(Collectors.joining("\n"));
  }

  private static String resource(Field pod, Field reference, String ownContainer) {
    String name = reference.get("containerName").textOr(ownContainer);
    Field container =
        Pods.containers(pod).stream()
            .filter(each -> each.get("name").is(name))
            .findFirst()
            .orElse(Field.ABSENT);
    String[] path = reference.get("resource").text().split("\\.", 2);
    BigDecimal amount =
        Quantity.of(container.get("resources", path[0]).key(path[path.length - 1]))
            .orElse(BigDecimal.ZERO);
    BigDecimal divisor =
        Quantity.of(reference.get("divisor"))
            .filter(value -> value.signum() > 0)
            .orElse(BigDecimal.ONE);
    return amount.divide(divisor, 0, RoundingMode.CEILING).toPlainString();
  }
}
