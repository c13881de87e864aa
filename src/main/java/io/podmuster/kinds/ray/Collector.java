package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Values;
import java.util.List;
import java.util.Locale;

/** Checks {@code historyServerOptions.collectorOptions}. */
final class Collector {
  private static final String AZURE_STRING = "AZURE_STORAGE_CONNECTION_STRING";
  private static final String AZURE_URL = "AZURE_STORAGE_ACCOUNT_URL";

  private Collector() {}

  static void check(Field options, Faults faults) {
    faults.addIf(
        Values.isBlank(options.get("image")),
        options.get("image"),
        "The history server's collector has no image",
        "Set collectorOptions.image.");
    faults.forbidVariables(
        options,
        "historyServerOptions",
        "POD_IP",
        "FQ_RAY_IP",
        "RAY_CLUSTER_NAME",
        "RAY_CLUSTER_NAMESPACE",
        "RAY_ROLE",
        "OWNER_KIND",
        "OWNER_NAME",
        "EVENTS_PORT");
    String backend = literal(options, "STORAGE_BACKEND");
    faults.addIf(
        backend.isEmpty(),
        options.get("env"),
        "The collector's variable STORAGE_BACKEND has no literal value",
        "Add it, with a value such as s3 or gcs.");
    for (String name : neededBy(backend, options)) {
      if (!hasValue(options, name)) {
        faults.add(
            options.get("env"),
            "The storage backend %s needs the variable %s".formatted(backend, name),
            "Add the variable.");
      }
    }
  }

  private static List<String> neededBy(String backend, Field options) {
    return switch (backend.toUpperCase(Locale.ROOT)) {
      case "GCS" -> List.of("GCS_BUCKET");
      case "S3" -> List.of("S3_REGION");
      case "ALIYUNOSS" -> List.of("OSS_BUCKET", "OSS_ENDPOINT", "OSS_REGION");
      case "AZUREBLOB" -> List.of(neededByAzure(options));
      default -> List.of();
    };
  }

  private static String neededByAzure(Field options) {
    return switch (literal(options, "AZURE_STORAGE_AUTH_MODE").strip().toLowerCase(Locale.ROOT)) {
      case "connection_string" -> AZURE_STRING;
      case "workload_identity", "default" -> AZURE_URL;
      default -> hasValue(options, AZURE_STRING) ? AZURE_STRING : AZURE_URL;
    };
  }

  private static boolean hasValue(Field options, String name) {
    return !literal(options, name).isEmpty() || last(options, name).get("valueFrom").isPresent();
  }

  private static String literal(Field options, String name) {
    return last(options, name).get("value").text();
  }

  private static Field last(Field options, String name) {
    List<Field> all = Lists.filter(options.get("env").items(), each -> each.get("name").is(name));
    return all.isEmpty() ? Field.ABSENT : all.get(all.size() - 1);
  }
}
