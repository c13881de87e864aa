package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Workload;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.Optional;

public final class MissingPriorityClass extends KueueRule {
  private static final String LABEL = KueueKeys.PREFIX + "priority-class";

  MissingPriorityClass() {
    super(
        "queue.missing-priority-class",
        "The priority class that would order the workload in its queue does not exist, so Kueue makes no Workload for it.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    Field label = labelOf(subject.workload());
    if (!label.text().isEmpty()) {
      require(Kinds.WORKLOAD_PRIORITY_CLASS, label, subject, report);
      return;
    }
    firstClassOf(subject.workload())
        .filter(name -> !name.text().startsWith("system-"))
        .ifPresent(name -> require(Kinds.PRIORITY_CLASS, name, subject, report));
  }

  /** Whether this rule looks up the PriorityClass that a template's field names. */
  public static boolean checks(Field name, Subject subject) {
    return Queued.isWaiting(subject)
        && subject.derive(FromTemplate.class, FromTemplate::read).name().equals(name.text());
  }

  private record FromTemplate(String name) {
    static FromTemplate read(Subject subject) {
      Workload workload = subject.workload();
      return new FromTemplate(
          labelOf(workload).text().isEmpty()
              ? firstClassOf(workload).map(Field::text).orElse("")
              : "");
    }
  }

  private static Field labelOf(Workload workload) {
    return workload.body().label(LABEL).or(workload.object().label(LABEL));
  }

  /** Without the label, Kueue takes the first class that a template names. */
  private static Optional<Field> firstClassOf(Workload workload) {
    return Lists.first(
        Lists.map(workload.templates(), template -> template.get("spec", "priorityClassName")),
        name -> !name.text().isEmpty());
  }

  private static void require(Kind kind, Field name, Subject subject, Report report) {
    if (subject.lookup(kind, name.text()).isAbsent()) {

      report.add(
          name,
          "There is no %s \"%s\", so Kueue will never queue the workload."
              .formatted(kind, name.text()),
          NearNames.didYouMean(name.text(), kind, subject)
              + "Name a %s that exists, or none.".formatted(kind));
    }
  }
}
