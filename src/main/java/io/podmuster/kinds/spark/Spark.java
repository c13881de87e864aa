package io.podmuster.kinds.spark;

import io.podmuster.json.Field;
import io.podmuster.json.MergedTree;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Integration;
import io.podmuster.model.Level;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.NameLimit;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.OperatorGroups;
import io.podmuster.model.PodMarks;
import io.podmuster.model.PodSet;
import io.podmuster.model.StartOrder;
import io.podmuster.model.StatedSize;
import io.podmuster.model.Submission;
import io.podmuster.model.Supplies;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.Subject;
import io.podmuster.schedulers.volcano.Volcano;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** SparkApplication. Its driver creates the executors, so they can never be one gang. */
public final class Spark {
  public static final Kind APPLICATION =
      Kind.namespaced("sparkoperator.k8s.io", "SparkApplication", "sparkapplications", "v1beta2");

  private static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "SparkApplication",
          """
          SparkRole cores:int32 instances:int32 coreRequest:string coreLimit:string memory:string
          SparkApplication metadata:Meta spec.driver:SparkRole spec.executor:SparkRole spec.suspend:bool
          """);

  public static final Integration INTEGRATION =
      Integration.of(
          new WorkloadKind(APPLICATION, Spark::adapt)
              .with(Trait.ONCE_UNKNOWN, Trait.RUNS_TO_COMPLETION)
              .withShortNames("sparkapp")
              .withFieldTypes(TYPES)
              .withNameLimits(
                  application ->
                      List.of(
                          NameLimit.of(
                              Names.MAX_LABEL, "the operator writes it into a label of the pods")))
              .withLifecycle(
                  Lifecycle.USUAL
                      .withPhase(Spark::phase)
                      .runningWhen(application -> state(application).is("RUNNING")))
              .withKueueHold(WorkloadKind.KueueHold.SUSPENDS),
          PodMarks.ofLabels(APPLICATION, "sparkoperator.k8s.io/app-name", "spark-role"),
          OperatorFailures.of(APPLICATION).failingWith("SparkApplicationSubmissionFailed"),
          new RuleCase("template.invalid-resources", Spark::checkCores),
          new RuleCase("gang.start-order-deadlock", Spark::checkSharedGang));

  private Spark() {}

  private static Field state(Field application) {
    return application.get("status", "applicationState", "state");
  }

  private static Field phase(Field application) {
    Field state = state(application);
    return Field.ABSENT.orText(
        Map.of("COMPLETED", "Completed", "FAILED", "Failed").getOrDefault(state.text(), ""));
  }

  private static List<Workload> adapt(Submission submission) {
    Field spec = submission.object().get("spec");
    List<PodSet> sets =
        MergedTree.build(tree -> Lists.map(SparkRole.allOf(spec), role -> podSet(role, tree)));
    return List.of(submission.workload(sets).with(groups(spec)));
  }

  private static PodSet podSet(SparkRole role, MergedTree tree) {
    PodSet set =
        PodSet.of(role.name(), role.entry(), SparkPods.template(role, tree), role.count())
            .withSupplies(Supplies.restart(Supplies.Restart.REPLACED))
            .withUse(role.isDescribedInFull() ? PodSet.Use.MAKES_PODS : PodSet.Use.FRAGMENT);
    // An application runs with however many executors it gets.
    return role.isDriver()
        ? set
        : set.withLeast(1)
            .withOrder(
                Optional.of(
                    StartOrder.after(
                        Set.of(SparkRole.DRIVER),
                        role.entry().path(),
                        "the executors are created by the running driver")));
  }

  /** The group's minimum is the driver alone, and it reserves resources for all pods. */
  private static OperatorGroups groups(Field spec) {
    Field scheduler = spec.get("batchScheduler");
    if (!scheduler.is("volcano")) {
      return OperatorGroups.NONE;
    }
    Field options = spec.get("batchSchedulerOptions");
    return OperatorGroups.NONE
        .with(
            new OperatorGroups.Policy(
                options.get("queue").orText("default"),
                Field.ABSENT,
                Field.ABSENT,
                options.get("resources"),
                false))
        .with(
            new OperatorGang(
                OperatorGang.Source.CONTROLLER,
                "The operator's PodGroup",
                Optional.of(Volcano.SCHEDULER),
                false,
                OptionalLong.of(1),
                scheduler,
                false));
  }

  private static void checkCores(Subject subject, Report report) {
    if (!subject.workload().is(APPLICATION)) {
      return;
    }
    for (SparkRole role : SparkRole.allOf(subject.workload().spec())) {
      if (role.asksAboveItsLimit()) {
        report
            .doubtfulUnless(role.isRequestCertain() && role.count().value() > 0)
            .add(
                role.cpuLimit(),
                "The %s requests %s of cpu, which is above its limit of %s, so Kubernetes will refuse the pod."
                    .formatted(
                        role.name(),
                        role.cpuRequest().node().asText(),
                        role.cpuLimit().node().asText()),
                "Raise coreLimit, or set a coreRequest that is no higher.");
      }
    }
  }

  private static void checkSharedGang(Subject subject, Report report) {
    List<PodSet> sets = subject.workload().podSets();
    if (!subject.workload().is(APPLICATION) || sets.size() < 2) {
      return;
    }
    Field driver = sets.get(0).written();
    Field name = sets.get(1).written().label(Keys.GANG_NAME);
    long minimum = StatedSize.of(driver.annotation(Keys.MIN_COUNT));
    if (Level.of(driver).isPresent()
        && minimum > 1
        && name.is(driver.label(Keys.GANG_NAME).text())) {
      report.addDoubtful(
          name,
          "Gang \"%s\" waits for %d pods, but the executors are created by the running driver. Unless other pods join it, nothing will start."
              .formatted(name.text(), minimum),
          "Take the driver out of the gang.");
    }
  }
}
