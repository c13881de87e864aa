package io.podmuster.kinds.spark;

import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Quantity;
import io.podmuster.model.Count;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The driver or the executors. A field wins over the same setting in {@code sparkConf}, as in the
 * operator's submission.go.
 */
record SparkRole(String name, Field spec) {
  static final String DRIVER = "driver";

  private static final Pattern JVM_SIZE = Pattern.compile("(\\d{1,9})([kmgt]?)b?");
  private static final long LEAST_OVERHEAD_MIB = 384;

  /** In any other mode the driver is no pod of the application's. */
  static List<SparkRole> allOf(Field spec) {
    return spec.get("mode").textOr("cluster").equals("cluster")
        ? List.of(new SparkRole(DRIVER, spec), new SparkRole("executor", spec))
        : List.of();
  }

  boolean isDriver() {
    return name.equals(DRIVER);
  }

  Field entry() {
    return spec.get(name);
  }

  /**
   * @param key with %s for the role
   */
  Field setting(String key) {
    return spec.get("sparkConf").key(key.replace("%s", name));
  }

  Count count() {
    if (isDriver()) {
      return new Count(1, entry().path());
    }
    Field stated = entry().get("instances");
    Field dynamic = spec.get("dynamicAllocation");
    boolean scales =
        dynamic.get("enabled").isTrue() || setting("spark.dynamicAllocation.enabled").is("true");
    long instances =
        stated.numberOr(setting("spark.executor.instances").numberInText().orElse(scales ? 0 : 1));
    long initial =
        Math.max(
            dynamic.get("initialExecutors").numberOr(0), dynamic.get("minExecutors").numberOr(0));
    return new Count(scales ? Math.max(instances, initial) : instances, stated.path());
  }

  Field image() {
    return entry()
        .get("image")
        .or(setting("spark.kubernetes.%s.container.image"))
        .or(spec.get("image"))
        .or(setting("spark.kubernetes.container.image"));
  }

  /** False where a pod template or Spark's own defaults have a say. */
  boolean isDescribedInFull() {
    return entry().get("template").or(setting("spark.kubernetes.%s.podTemplateFile")).isAbsent()
        && image().isPresent();
  }

  private Field statedRequest() {
    return entry().get("coreRequest").or(setting("spark.kubernetes.%s.request.cores"));
  }

  Field cpuRequest() {
    return statedRequest()
        .or(entry().get("cores"))
        .or(setting("spark.%s.cores"))
        .or(entry().get("cores").orText("1"));
  }

  /** A ConfigMap of Spark settings may hold a request that wins over the cores. */
  boolean isRequestCertain() {
    return statedRequest().isPresent() || spec.get("sparkConfigMap").isAbsent();
  }

  Field cpuLimit() {
    return entry().get("coreLimit").or(setting("spark.kubernetes.%s.limit.cores"));
  }

  boolean asksAboveItsLimit() {
    return Quantity.of(cpuRequest())
            .flatMap(request -> Quantity.of(cpuLimit()).map(request::compareTo))
            .orElse(0)
        > 0;
  }

  /**
   * The heap and its overhead, without the memory off the heap; absent if a size cannot be read.
   */
  Field memory() {
    Field heap =
        entry().get("memory").or(setting("spark.%s.memory")).or(entry().get("memory").orText("1g"));
    Field stated = entry().get("memoryOverhead").or(setting("spark.%s.memoryOverhead"));
    long heapMib = mebibytes(heap);
    long overhead =
        stated.isPresent()
            ? mebibytes(stated)
            : Math.max(
                LEAST_OVERHEAD_MIB,
                overheadFactor().multiply(BigDecimal.valueOf(heapMib)).longValue());
    return heapMib == 0
        ? Field.ABSENT
        : Field.at(TextNode.valueOf((heapMib + overhead) + "Mi"), heap.path());
  }

  private BigDecimal overheadFactor() {
    boolean outsideJvm = spec.get("type").is("Python") || spec.get("type").is("R");
    return Quantity.of(
            setting("spark.%s.memoryOverheadFactor")
                .or(spec.get("memoryOverheadFactor"))
                .or(setting("spark.kubernetes.memoryOverheadFactor")))
        .orElse(new BigDecimal(outsideJvm ? "0.4" : "0.1"))
        .max(BigDecimal.ZERO)
        .min(BigDecimal.TEN);
  }

  /** Sizes are the JVM's, in which "m" is a mebibyte; 0 for anything else. */
  private static long mebibytes(Field size) {
    Matcher form = JVM_SIZE.matcher(size.text().toLowerCase(Locale.ROOT));
    if (!form.matches()) {
      return 0;
    }
    long number = Long.parseLong(form.group(1));
    return switch (form.group(2)) {
      case "k" -> number >> 10;
      case "g" -> number << 10;
      case "t" -> number << 20;
      default -> number;
    };
  }
}
