package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Pods;
import io.podmuster.settings.GangFlagSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The flag with which a workload's operator does gang scheduling itself.
 *
 * @param group the system in which the operator makes a group for this workload, if it makes one
 * @param scheduler the scheduler that it gives the pods, if it gives them one
 * @param podLabels the labels that it copies to the pods
 */
public record GangFlag(
    Option option,
    String value,
    Optional<GangScheduler> group,
    Optional<String> scheduler,
    Map<String, Field> podLabels) {
  /**
   * @param name the operator's command-line option
   * @param setting the key that declares its value
   * @param overwritesScheduler false if the operator only fills in a scheduler where a template
   *     names none
   * @param suppositions declarations under which the operator would take the gang over, as far as
   *     any can
   */
  public record Option(
      String operator,
      String name,
      String setting,
      boolean overwritesScheduler,
      List<GangFlagSettings> suppositions) {}

  public boolean isDeclared() {
    return !value.isEmpty();
  }

  public boolean overwritesScheduler() {
    return option.overwritesScheduler();
  }

  /** The scheduler that the operator gives a template's pods, if it gives them one. */
  public Optional<String> schedulerFor(Field template) {
    return scheduler.filter(
        name -> overwritesScheduler() || template.get("spec", "schedulerName").text().isEmpty());
  }

  /** Whether a template's pods stay in the operator's group when Podmuster sees them. */
  public boolean takesOver(Field template, Context context) {
    GangScheduler made = group.orElse(null);
    if (made == null || template.label(Keys.OFFLOAD).isPresent()) {
      return false;
    }
    GangScheduler read =
        context
            .registry()
            .schedulers()
            .providerOf(
                schedulerFor(template).orElseGet(() -> Pods.scheduler(template)),
                context.settings())
            .orElse(made);
    return read.equals(made) || read.mayRunPlugin(made);
  }

  /** The declaration, as the start of a sentence. */
  public String declaration() {
    return "The setting %s says that %s runs with \"%s\""
        .formatted(option.setting(), option.operator(), value);
  }
}
