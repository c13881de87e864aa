package io.podmuster.e2e.gate;

import static io.podmuster.model.Level.REPLICA;
import static io.podmuster.model.Level.ROLE;
import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Known.REGISTRY;
import static io.podmuster.testing.Provider.COSCHEDULING;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.gate.Scene.Story;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.json.Field;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Position;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A group through scaling, rollouts, replacement and deletion, beside Kubernetes' real controllers.
 */
class GangLifetimeIT {
  @RegisterExtension static final E2e e2e = E2e.withSettings(Installation.STOCK_SCHEDULER_BINDS);

  private static final String LWS =
      "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: w%s}, spec: {%s leaderWorkerTemplate: {size: 3, workerTemplate: $POD}}}";
  private static final String OTHER_GATES =
      "\"spec\":{\"schedulingGates\":[{\"name\":\"kueue.x-k8s.io/admission\"},{\"name\":\""
          + LwsKeys.REPLACEMENT_GATE
          + "\"}],";

  @TestFactory
  List<DynamicTest> lifetime() {
    List<Story> stories =
        new ArrayList<>(
            List.of(
                new Story(
                    "a Deployment's rollout completes, in groups of its own",
                    COSCHEDULING,
                    GangLifetimeIT::deploymentRollout),
                new Story(
                    "an LWS rollout gives the new revision its own group, and scale-down removes one",
                    COSCHEDULING,
                    GangLifetimeIT::lwsRollout),
                new Story(
                    "cleanup keeps a group that any pod names, and a live leader's empty worker group",
                    VOLCANO,
                    GangLifetimeIT::cleanup),
                new Story(
                    "a Job's last wave lowers the minimum", COSCHEDULING, GangLifetimeIT::lastWave),
                new Story("dependsOn leaves the first wave", VOLCANO, GangLifetimeIT::dependsOn),
                new Story(
                    "under LeaderReady the leader starts alone, and its workers together",
                    COSCHEDULING,
                    scene -> leaderOnly(scene, LWS.formatted("", "startupPolicy: LeaderReady,"))),
                new Story(
                    "the same under exclusive topology",
                    VOLCANO,
                    scene ->
                        leaderOnly(
                            scene,
                            LWS.formatted(
                                ", annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: rack}",
                                ""))),
                new Story(
                    "OrderedReady starts one pod at a time",
                    COSCHEDULING,
                    GangLifetimeIT::orderedReady),
                new Story(
                    "a recreated leader does not wait for ever on its terminating group",
                    COSCHEDULING,
                    GangLifetimeIT::recreatedLeader),
                new Story(
                    "a recreated workload does not wait for ever on its predecessor's group",
                    COSCHEDULING,
                    GangLifetimeIT::recreatedWorkload),
                new Story(
                    "another owner's group is neither adopted nor changed",
                    COSCHEDULING,
                    GangLifetimeIT::foreignGroup),
                new Story(
                    "a refused create is reported and retried",
                    VOLCANO,
                    GangLifetimeIT::refusedCreate),
                new Story(
                    "a stray pod neither creates nor alters a group",
                    COSCHEDULING,
                    GangLifetimeIT::stray),
                new Story(
                    "workers get their group though their leader is in none",
                    VOLCANO,
                    GangLifetimeIT::workersOnly),
                new Story(
                    "each gate is lifted by its owner, in any order",
                    COSCHEDULING,
                    GangLifetimeIT::otherGates),
                new Story(
                    "a group of bare pods has no owner and goes with them",
                    VOLCANO,
                    GangLifetimeIT::barePods)));
    for (Provider provider : Scene.RELEASING) {
      stories.add(
          new Story(
              "the minimum of a waiting gang follows scaling under " + provider,
              provider,
              GangLifetimeIT::scaling));
      stories.add(
          new Story(
              "a group deleted under waiting pods comes back under " + provider,
              provider,
              GangLifetimeIT::deletedGroup));
    }
    return Scene.concurrently(e2e, stories);
  }

  private static void scaling(Scene scene) {
    scene.run(GangSample.STATEFUL_SET, WORKLOAD);
    scene.awaitMinimums(3);
    scene.api.patch(Kinds.STATEFUL_SET, "w/scale", "spec: {replicas: 5}");
    scene.awaitMinimums(5);
    scene.awaitReleased(5);
    scene.api.patch(Kinds.STATEFUL_SET, "w/scale", "spec: {replicas: 2}");
    scene.awaitMinimums(2);
    assertThat(scene.awaitOnlyGroup().get("spec", "minResources", "cpu").text()).isEqualTo("20m");
  }

  private static void leaderOnly(Scene scene, String yaml) {
    Field lws = scene.run(yaml, REPLICA);
    scene.awaitReleased(1);
    scene.awaitMinimums(1);
    scene.operators.addWorkers(lws, scene.read(Kinds.POD, "w-0"));
    scene.awaitReleased(3);
    scene.awaitMinimums(3);
    assertThat(scene.awaitOnlyGroup().get("spec", "minResources", "cpu").text()).isEqualTo("30m");
  }

  private static void orderedReady(Scene scene) {
    scene.e2e.kubelet().automate();
    scene.runOnNodes(
        GangSample.STATEFUL_SET.yaml(WORKLOAD, COSCHEDULING).replace("Parallel", "OrderedReady"));
    scene.awaitReleased(3);
    scene.awaitMinimums(1);
  }

  private static void dependsOn(Scene scene) {
    scene.run(
        """
        {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: w}, spec: {replicatedJobs: [
          {name: node, replicas: 2, template: {spec: {parallelism: 2, completions: 2, template: $TASK}}},
          {name: launcher, dependsOn: [{name: node, status: Ready}], template: {spec: {completions: 1, template: $TASK}}}]}}
        """,
        WORKLOAD);
    scene.awaitReleased(4);
    scene.awaitMinimums(4);
  }

  private static void lastWave(Scene scene) {
    scene.runOnNodes(
        GangSample.JOB.yaml(WORKLOAD, COSCHEDULING).replace("completions: 3", "completions: 4"));
    List<Field> first = scene.awaitReleased(3);
    scene.awaitMinimums(3);
    first.forEach(pod -> scene.e2e.kubelet().succeed(Meta.name(pod)));
    scene.e2e.await(Kinds.JOB, "w", job -> job.at("/status/succeeded").asInt() == 3);
    // The fourth pod may have been bound while others still ran; its replacement comes alone.
    Field last = scene.pods("batch.kubernetes.io/job-completion-index", "3", 1).get(0);
    scene.api.delete(Kinds.POD, Meta.name(last));
    scene.awaitMinimums(1);
    scene.awaitReleased(4);
  }

  private static void deploymentRollout(Scene scene) {
    scene.e2e.kubelet().automate();
    scene.runOnNodes(
        GangSample.DEPLOYMENT
            .yaml(WORKLOAD, COSCHEDULING)
            .replace("type: Recreate", "rollingUpdate: {maxSurge: 1, maxUnavailable: 1}"));
    scene.awaitReleased(3);
    scene.awaitMinimums(3);
    String old = Meta.name(scene.awaitOnlyGroup());

    scene.api.patch(Kinds.DEPLOYMENT, "w", "spec: {template: {metadata: {annotations: {v: '2'}}}}");

    scene.e2e.awaitPods(3, pod -> !Scene.isHeld(pod) && !Field.of(pod).label(Keys.GROUP).is(old));
    Await.until("the old group to go", () -> !scene.api.exists(scene.groupKind, old));
    scene.awaitMinimums(3);
  }

  private static void lwsRollout(Scene scene) {
    scene.run(GangSample.LWS_ORDINAL, REPLICA);
    scene.awaitReleased(6);
    Field lws =
        Field.of(
            scene.api.patch(Lws.LEADER_WORKER_SET, "w", "spec: {leaderWorkerTemplate: {size: 2}}"));
    scene.api.patch(
        Kinds.STATEFUL_SET,
        "w",
        "spec: {updateStrategy: {type: OnDelete, rollingUpdate: null}, template: "
            + PlayedOperators.leaderTemplate(lws, "rev2")
            + "}");
    scene.e2e.await(
        Kinds.STATEFUL_SET, "w", set -> set.at("/status/observedGeneration").asInt() == 2);

    scene.api.delete(Kinds.POD, "w-1");
    Field leader =
        Field.of(
            scene.e2e.await(
                Kinds.POD, "w-1", pod -> Field.of(pod).label(LwsKeys.REVISION).is("rev2")));
    Await.until(
        "the old workers to go",
        () ->
            !scene.api.exists(Kinds.STATEFUL_SET, "w-1") && !scene.api.exists(Kinds.POD, "w-1-1"));
    scene.operators.addWorkers(lws, leader);
    scene.awaitReleased(5);
    scene.awaitMinimums(2, 3);

    scene.api.patch(Lws.LEADER_WORKER_SET, "w", "spec: {replicas: 1}");
    scene.api.patch(Kinds.STATEFUL_SET, "w", "spec: {replicas: 1}");
    scene.awaitMinimums(3);
  }

  private static void cleanup(Scene scene) {
    scene.run(LWS.formatted("", "replicas: 3, startupPolicy: LeaderReady,"), ROLE);
    scene.awaitMinimums(1, 1, 1, 2, 2, 2);
    String named = scene.read(Kinds.POD, "w-2").label(Keys.GROUP).text();
    scene.api.create(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: outsider, annotations: {scheduling.k8s.io/group-name: %s}},
         spec: {schedulerName: volcano, containers: [{name: main, image: app}]}}
        """
            .formatted(named));

    scene.api.patch(Kinds.STATEFUL_SET, "w", "spec: {replicas: 1}");

    scene.awaitMinimums(1, 1, 2);
    Await.stays(
        Duration.ofSeconds(2),
        () -> assertThat(scene.groups()).hasSize(3).extracting(Meta::name).contains(named));
  }

  private static void deletedGroup(Scene scene) {
    scene.operators.run(
        GangSample.JOB.yaml(WORKLOAD, scene.provider).replace("\"spec\":{", OTHER_GATES));
    scene.awaitReleased(3);
    Field group = scene.awaitOnlyGroup();

    scene.api.delete(scene.groupKind, Meta.name(group));

    assertThat(scene.awaitSuccessor(group).get("spec").node()).isEqualTo(group.get("spec").node());
  }

  private static void recreatedLeader(Scene scene) {
    scene.runOnNodes(
        GangSample.expand(LWS.formatted("", "startupPolicy: LeaderReady,"), REPLICA, COSCHEDULING));
    scene.e2e.await(Kinds.POD, "w-0", pod -> Pods.hasNode(Field.of(pod)));
    Field group = scene.awaitOnlyGroup();
    scene.protect(group);
    scene.api.delete(scene.groupKind, Meta.name(group));
    scene.unprotectUnnamed();
    Await.stays(
        Duration.ofSeconds(1),
        () -> assertThat(Meta.uid(scene.awaitOnlyGroup())).isEqualTo(Meta.uid(group)));

    scene.api.delete(Kinds.POD, "w-0");

    scene.awaitSuccessor(group);
    scene.awaitReleased(1);
  }

  private static void recreatedWorkload(Scene scene) {
    scene.runOnNodes(GangSample.expand(LWS.formatted("", ""), REPLICA, COSCHEDULING));
    scene.e2e.awaitPods(3, pod -> Pods.hasNode(Field.of(pod)));
    Field group = scene.awaitOnlyGroup();
    scene.protect(group);
    // A worker that is slow to stop rightly holds the old group.
    scene.api.patch(Kinds.POD, "w-0-2", "metadata: {finalizers: [example.org/slow]}");
    scene.api.delete(Lws.LEADER_WORKER_SET, "w");
    for (String pod : List.of("w-0", "w-0-1", "w-0-2")) {
      scene.e2e.await(Kinds.POD, pod, each -> Meta.isTerminating(Field.of(each)));
      scene.api.delete(Kinds.POD, pod);
    }
    scene.unprotectUnnamed();

    Field next =
        scene.runOnNodes(
            GangSample.expand(
                LWS.formatted("", "startupPolicy: LeaderReady,"), REPLICA, COSCHEDULING));
    assertThat(scene.awaitHeldBecause("w-0", "PodGroupTerminating"))
        .contains("which is being deleted");
    scene.api.patch(Kinds.POD, "w-0-2", "metadata: {finalizers: []}");

    assertThat(Meta.controller(scene.awaitSuccessor(group)).get("uid").text())
        .isEqualTo(Meta.uid(next));
    scene.awaitReleased(1);
  }

  private static void foreignGroup(Scene scene) {
    String name =
        Membership.of(REGISTRY.definitionOf(Lws.LEADER_WORKER_SET), "w", "leader", Position.NONE)
            .withRevision("rev1")
            .withReplica("0")
            .groupName(REPLICA);
    Field owner =
        scene.create(Fixtures.tree("{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}}"));
    Field theirs =
        scene.create(
            PlayedOperators.child(owner, scene.groupKind, name, Fixtures.object("minMember: 9")));
    scene.run(LWS.formatted("", ""), REPLICA);

    assertThat(scene.awaitHeldBecause("w-0", "PodGroupConflict"))
        .contains("belongs to ConfigMap theirs, so Podmuster neither uses nor changes it");
    scene.e2e.awaitEvent("w", "PodGroupConflict");
    assertThat(scene.read(scene.groupKind, name).node()).isEqualTo(theirs.node());

    scene.api.delete(scene.groupKind, name);
    scene.awaitReleased(3);
    scene.awaitMinimums(3);
  }

  /** A policy stands in for Volcano's webhook. It applies to this namespace alone. */
  private static void refusedCreate(Scene scene) {
    String name = "closed-queue-" + scene.e2e.namespace();
    String group = "admissionregistration.k8s.io";
    Kind policy =
        Kind.clusterScoped(group, "ValidatingAdmissionPolicy", "validatingadmissionpolicies", "v1");
    Kind binding =
        Kind.clusterScoped(
            group, "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings", "v1");
    try {
      scene.api.create(
          """
          {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: $NAME}, spec: {
            matchConstraints: {resourceRules: [{apiGroups: [scheduling.volcano.sh], apiVersions: ['*'], operations: [CREATE], resources: [podgroups]}]},
            validations: [{expression: "request.namespace != '$NAMESPACE'", message: queue default is closed}]}}
          ---
          {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $NAME}, spec: {policyName: $NAME, validationActions: [Deny]}}
          """
              .replace("$NAMESPACE", scene.e2e.namespace())
              .replace("$NAME", name));
      Await.until(
          "the policy",
          () ->
              !scene
                  .api
                  .dryRun(
                      "{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: probe}}")
                  .ok());
      scene.run(GangSample.STATEFUL_SET, WORKLOAD);

      assertThat(scene.awaitHeldBecause("w-0", "PodGroupRefused"))
          .startsWith("Could not create podgroups.scheduling.volcano.sh/w-")
          .endsWith("queue default is closed");
      scene.e2e.awaitEvent("w", "queue default is closed");
    } finally {
      scene.api.delete(binding, name);
      scene.api.delete(policy, name);
    }
    scene.awaitReleased(3);
  }

  private static void stray(Scene scene) {
    Field lws =
        scene.create(
            Fixtures.tree(GangSample.expand(LWS.formatted("", ""), REPLICA, COSCHEDULING)));
    ObjectNode stray =
        PlayedOperators.leaderTemplate(lws, "rev1").put("apiVersion", "v1").put("kind", "Pod");
    stray.withObjectProperty("metadata").put("name", "a-0");
    stray.withObject("/metadata/labels").put(LwsKeys.GROUP_INDEX, "0").remove("leader-of");
    stray.withObject("/metadata/annotations").put(LwsKeys.SIZE, "99");
    assertThat(scene.api.tryCreate(stray).message()).contains("gang.copied-labels");
    Field owner =
        scene.create(Fixtures.tree("{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}"));
    stray
        .withArray("/metadata/ownerReferences")
        .addObject()
        .put("apiVersion", "v1")
        .put("kind", "ConfigMap")
        .put("name", "other")
        .put("uid", Meta.uid(owner))
        .put("controller", true);
    String group = scene.create(stray).label(Keys.GROUP).text();
    assertThat(scene.awaitHeldBecause("a-0", "OwnerNotVerified"))
        .endsWith("its controllers do not lead to LeaderWorkerSet w.");
    assertThat(scene.groups()).isEmpty();

    scene.operators.addWorkers(lws, scene.operators.leaders(lws, "rev1").get(0));

    scene.e2e.awaitPods(4, pod -> Scene.isHeld(pod) == Meta.name(Field.of(pod)).equals("a-0"));
    assertThat(scene.read(scene.groupKind, group).get("spec", "minMember").numberOr(0))
        .isEqualTo(3);
  }

  private static void workersOnly(Scene scene) {
    scene.run(
        LWS.formatted("", "")
            .replace(
                "size: 3,",
                "size: 3, leaderTemplate: {spec: {containers: [{name: main, image: app}]}},"),
        ROLE);
    scene.awaitReleased(3);
    scene.awaitMinimums(2);
  }

  private static void otherGates(Scene scene) {
    scene.operators.run(
        GangSample.STATEFUL_SET
            .yaml(Level.EXISTING, COSCHEDULING)
            .replace("\"spec\":{", OTHER_GATES));
    scene.e2e.awaitPods(3, Scene::isHeld);
    scene.api.tryLiftGate("w-1", "kueue.x-k8s.io/admission").succeeded();
    scene.api.tryLiftGate("w-2", LwsKeys.REPLACEMENT_GATE).succeeded();
    scene.api.tryLiftGate("w-2", "kueue.x-k8s.io/admission").succeeded();

    scene.api.create(
        "{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: theirs}, spec: {minMember: 3}}");

    assertThat(scene.awaitReleased(3))
        .extracting(Pods::gates)
        .containsExactly(
            List.of("kueue.x-k8s.io/admission", LwsKeys.REPLACEMENT_GATE),
            List.of(LwsKeys.REPLACEMENT_GATE),
            List.of());
  }

  private static void barePods(Scene scene) {
    scene.run(GangSample.BARE_PODS, WORKLOAD);
    scene.awaitReleased(2);
    assertThat(scene.awaitOnlyGroup().get("metadata", "ownerReferences").items()).isEmpty();

    List.of("a", "b").forEach(pod -> scene.api.delete(Kinds.POD, pod));

    scene.awaitMinimums();
  }
}
