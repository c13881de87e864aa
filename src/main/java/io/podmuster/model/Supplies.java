package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What an operator does to a template on its way to becoming a pod. What it will still supply is no
 * fault in the template.
 *
 * @param volumes the names of those that it adds, or may add, to some of the workload's pods
 * @param withheld which of those the pods of this template do not get
 * @param replacesVolumes whether it may put a volume of its own in the place of the template's
 * @param imageOverridden which containers take their image from the {@link RuntimeUse#overrides}
 */
public record Supplies(
    Set<String> volumes,
    Predicate<String> withheld,
    boolean replacesVolumes,
    Predicate<Field> imageOverridden,
    Restart restart) {
  public static final Supplies NOTHING =
      new Supplies(Set.of(), volume -> false, false, container -> false, Restart.ANY);

  /** Which {@code restartPolicy} the pods' controller takes. */
  public enum Restart {
    ANY,
    /** The operator writes its own. */
    REPLACED,
    /** The pods of a Deployment or StatefulSet never end. */
    ALWAYS,
    /** The pods of a Job must end. */
    ENDING,
    /** The same, and the operator fills in OnFailure. */
    ENDING_BY_DEFAULT,
    /** The same, and some releases of the operator fill in a policy. */
    ENDING_PERHAPS_BY_DEFAULT
  }

  public static Supplies restart(Restart policy) {
    return new Supplies(Set.of(), NOTHING.withheld, false, NOTHING.imageOverridden, policy);
  }

  public Supplies withVolumes(Collection<String> more) {
    if (more.isEmpty()) {
      return this;
    }
    Set<String> all = new HashSet<>(volumes);
    all.addAll(more);
    return new Supplies(all, withheld, replacesVolumes, imageOverridden, restart);
  }

  /** A StatefulSet puts each of its claim templates in the place of the volume with that name. */
  public Supplies withClaimTemplates(Field templates) {
    Set<String> all = withVolumes(Lists.map(templates.items(), Meta::name)).volumes;
    return new Supplies(all, withheld, templates.isPresent(), imageOverridden, restart);
  }

  public Supplies withholding(Predicate<String> volume) {
    return new Supplies(volumes, volume, replacesVolumes, imageOverridden, restart);
  }

  public Supplies withImageOverridden(Predicate<Field> container) {
    return new Supplies(volumes, withheld, replacesVolumes, container, restart);
  }

  public boolean adds(String volume) {
    return volumes.contains(volume) && !withheld.test(volume);
  }

  /** Whether a template asks a webhook, such as Vault's or Istio's, to add to its pods. */
  public static boolean asksForInjection(Field template) {
    return Stream.of("labels", "annotations")
        .flatMap(map -> template.get("metadata", map).entries().entrySet().stream())
        .anyMatch(entry -> entry.getKey().contains("inject") && !entry.getValue().is("false"));
  }
}
