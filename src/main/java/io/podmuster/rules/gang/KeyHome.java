package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.Contribution;
import io.podmuster.model.Workload;
import java.util.List;
import java.util.function.Function;

/**
 * Where a label or annotation is read.
 *
 * @param reader the program that reads it
 * @param maps the label or annotation maps of a workload in which the key counts, the usual one
 *     first
 * @param onTemplate whether the pod templates are its only place
 */
public record KeyHome(
    String reader, List<String> keys, Function<Workload, List<Field>> maps, boolean onTemplate)
    implements Contribution {
  public static KeyHome labels(
      String reader, Function<Workload, List<Field>> holders, String... keys) {
    return new KeyHome(
        reader, List.of(keys), workload -> maps("labels", holders.apply(workload)), false);
  }

  public static KeyHome annotations(
      String reader, Function<Workload, List<Field>> holders, String... keys) {
    return new KeyHome(
        reader, List.of(keys), workload -> maps("annotations", holders.apply(workload)), false);
  }

  public static KeyHome podLabels(String reader, String... keys) {
    return new KeyHome(
        reader, List.of(keys), workload -> maps("labels", workload.templates()), true);
  }

  public static KeyHome podAnnotations(String reader, String... keys) {
    return new KeyHome(
        reader, List.of(keys), workload -> maps("annotations", workload.templates()), true);
  }

  public static List<Field> only(boolean applies, Field... holders) {
    return applies ? List.of(holders) : List.of();
  }

  static List<Field> maps(String map, List<Field> holders) {
    return Lists.map(holders, holder -> holder.get("metadata", map));
  }
}
