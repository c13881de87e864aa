package io.podmuster.why;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.judge.ObjectsView;
import io.podmuster.judge.ServedApis;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code why} says of the faults that only native PodGroups have. */
class NativeGroupTest {
  private static final String SERVED = "scheduling.k8s.io/v1beta1";
  private static final String TEMPLATE =
      "{metadata: {labels: {podmuster.io/gang: workload}}, spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}";
  private static final String JOB_SET =
      """
      {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: w, namespace: team-a, uid: set},
       spec: {replicatedJobs: [{name: node, template: {spec: {parallelism: 2, completions: 2, template: %s}}}]}}
      """
          .formatted(TEMPLATE);
  private static final String JOB =
      """
      {apiVersion: batch/v1, kind: Job, metadata: {name: w-node-0, namespace: team-a, uid: job,
       ownerReferences: [{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, name: w, uid: set, controller: true}]}}
      """;

  private final List<ObjectNode> pods = new ArrayList<>(List.of(admitted("a"), admitted("b")));

  private static ObjectNode admitted(String name) {
    ObjectNode pod =
        Fixtures.tree(
            """
            apiVersion: v1
            kind: Pod
            metadata:
              name: %s
              namespace: team-a
              labels: {podmuster.io/gang: workload, jobset.sigs.k8s.io/jobset-name: w, jobset.sigs.k8s.io/replicatedjob-name: node}
              ownerReferences: [{apiVersion: batch/v1, kind: Job, name: w-node-0, uid: job, controller: true}]
            spec: {containers: [{name: main, image: app}]}
            """
                .formatted(name));
    return (ObjectNode) Admit.created(pod).node();
  }

  private void removeFromPods(String field) {
    pods.forEach(pod -> pod.withObjectProperty("spec").remove(field));
  }

  private Diagnosis diagnose(String apiVersion, String policy) {
    List<Field> objects = new ArrayList<>(Fixtures.documents(JOB_SET + "---\n" + JOB));
    pods.forEach(pod -> objects.add(Field.of(pod)));
    ClusterView behind = ServedApis.statedIn("# The cluster serves: " + apiVersion);
    if (apiVersion.startsWith("scheduling.k8s.io/")) {
      behind = ClusterView.BLIND;
      objects.add(
          Fixtures.object(
              "{apiVersion: %s, kind: PodGroup, metadata: {name: %s, namespace: team-a}, spec: {schedulingPolicy: %s}}"
                  .formatted(apiVersion, groupName(), policy)));
    }
    ObjectsView view = new ObjectsView(REGISTRY, objects, Fixtures.NAMESPACE, behind);
    return Diagnosis.of(
        objects.get(0), Known.context(Settings.DEFAULTS, view), Instant.EPOCH, Map::of);
  }

  private String groupName() {
    return Field.of(pods.get(0)).label(Keys.GROUP).text();
  }

  @ParameterizedTest(name = "where the cluster serves {0}")
  @ValueSource(strings = {SERVED, "scheduling.volcano.sh/v1beta1"})
  void aDroppedLinkIsForEver(String apiVersion) {
    removeFromPods("schedulingGroup");

    Diagnosis diagnosis = diagnose(apiVersion, "{gang: {minCount: 2}}");

    assertThat(diagnosis.conclusion())
        .isEqualTo(
            "Never: the API server dropped spec.schedulingGroup from 2 pods, which cannot join a PodGroup without it;"
                + " recreate the pods once the API server runs with the feature gate GenericWorkload (Kubernetes 1.36 or later), or name another gang scheduler in spec.schedulerName.");
    assertThat(diagnosis.tree())
        .contains(
            "minimum 2, 0 members",
            "gate podmuster.io/pod-group: Podmuster keeps it, since the pod would start without its gang");
  }

  @Test
  void podsThatWereReleasedWithoutTheirLinkAreShownAsNoGang() {
    removeFromPods("schedulingGroup");
    removeFromPods("schedulingGates");

    Diagnosis diagnosis = diagnose(SERVED, "{gang: {minCount: 2}}");

    assertThat(diagnosis.never()).isFalse();
    assertThat(diagnosis.tree()).contains("no gang: the API server dropped spec.schedulingGroup");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      value = {"{basic: {}} | true", "{gang: {minCount: 2}} | false"})
  void aBasicGroupIsShownAsNoGang(String policy, boolean shown) {
    removeFromPods("schedulingGates");

    assertThat(diagnose(SERVED, policy).tree().contains("no gang: the pods' controller chose"))
        .isEqualTo(shown);
  }

  @Test
  void aHeldCopyBlocksTheGroupFromKubernetes137() {
    removeFromPods("schedulingGates");
    ObjectNode copy = admitted("copy");
    copy.withObjectProperty("metadata").remove("ownerReferences");
    pods.add(copy);

    assertThat(diagnose(SERVED, "{gang: {minCount: 2}}").conclusion())
        .isEqualTo(
            "Never: pod copy is held because it is not the workload's, and so blocks all of PodGroup %s; delete that pod."
                .formatted(groupName()));
    assertThat(diagnose("scheduling.k8s.io/v1alpha2", "{gang: {minCount: 2}}").never()).isFalse();
  }
}
