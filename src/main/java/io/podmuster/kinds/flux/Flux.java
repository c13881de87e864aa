package io.podmuster.kinds.flux;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Defaults;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Integration;
import io.podmuster.model.Membership;
import io.podmuster.model.Position;
import io.podmuster.model.Resizing;
import io.podmuster.model.Roles;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.RuleList;
import java.util.Optional;
import java.util.OptionalLong;

/** MiniCluster and Ensemble. */
public final class Flux implements Resizing {
  public static final Kind MINI_CLUSTER =
      Kind.namespaced("flux-framework.org", "MiniCluster", "miniclusters", "v1alpha2");
  public static final Kind ENSEMBLE =
      Kind.namespaced("ensemble.flux-framework.org", "Ensemble", "ensembles", "v1alpha1");

  private static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "MiniCluster",
          """
      MiniCluster metadata:Meta spec.size:int32 spec.minSize:int32 spec.maxSize:int32 spec.tasks:int32
      MiniCluster spec.containers:[object] spec.jobLabels:{string} spec.pod.labels:{string}
      MiniCluster spec.pod.annotations:{string}
      Member name:string size:int32 minicluster:MiniCluster
      Ensemble metadata:Meta spec.members:[Member]
      """);

  public static final Integration INTEGRATION =
      Integration.of(
          new WorkloadKind(MINI_CLUSTER, FluxAdapters::miniCluster)
              .with(
                  Trait.ORIGINAL_GROUP_NAMES,
                  Trait.KNOWN_TEMPLATES,
                  Trait.ONE_ROLE,
                  Trait.RUNS_TO_COMPLETION,
                  Trait.SIZED_BY_CHILD)
              .withScale("/spec/size")
              .withFieldTypes(TYPES)
              .withDefaults(Flux::fillDefaults)
              .withChildren(Kinds.JOB)
              .withPods(Flux::identify)
              .withResizing(new Flux()),
          new WorkloadKind(ENSEMBLE, FluxAdapters::ensemble)
              .with(Trait.KNOWN_TEMPLATES, Trait.CHILDREN_OWN_GROUPS)
              .withFieldTypes(TYPES.describing("Ensemble", ""))
              .withChildren(MINI_CLUSTER),
          // The pod of a MiniCluster's services.
          new Integration.Helpers(pod -> MINI_CLUSTER.describes(Meta.controller(pod))),
          new Integration.Parts(
              job -> isBrokerOf(Meta.nameOrPrefix(job), job.get("spec", "template"))),
          new MiniClusterDefaults(),
          new EnsembleDefaults(),
          new EnsembleObjects(),
          RuleList.before(
              "offload.unknown-endpoint",
              new SizeOutOfRange(),
              new BadContainer(),
              new BadSetting(),
              new BadName(),
              new EditWithoutEffect(),
              new BadMember(),
              new BadEnsembleYaml(),
              new RuleCannotFire(),
              new CannotResize(),
              new JobTooLarge(),
              new SuspectRule(),
              new QuorumLowered()));

  private Flux() {}

  private static Optional<Membership> identify(WorkloadKind kind, Field pod) {
    Field job = Meta.controller(pod);
    String name = job.get("name").text();
    return Kinds.JOB.describes(job) && isBrokerOf(name, pod)
        ? Optional.of(
            Membership.of(kind, name, Roles.MAIN, Position.inWorkload(Pods.completionIndex(pod))))
        : Optional.empty();
  }

  private static boolean isBrokerOf(String cluster, Field pod) {
    return pod.label("app").is("flux-operator") && pod.label("hpa-selector").is(cluster);
  }

  private static void fillDefaults(ObjectNode cluster) {
    Defaults.fill(cluster, "spec.size", 1);
    Defaults.fill(cluster, "spec.tasks", 1);
  }

  @Override
  public OptionalLong quorum(Field cluster) {
    return OptionalLong.of(cluster.get("spec", "minSize").numberOr(0));
  }
}
