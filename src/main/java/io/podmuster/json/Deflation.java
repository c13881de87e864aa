package io.podmuster.json;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** Deflates the JSON of one Kubernetes object. The result lives in memory only. */
final class Deflation {
  /** One object is too short to repeat itself, so the words that most of them use are given. */
  private static final byte[] DICTIONARY =
      """
      "livenessProbe":{"httpGet":{"path":"/healthz","port":8080,"scheme":"HTTP"},"timeoutSeconds":1,\
      "periodSeconds":10,"successThreshold":1,"failureThreshold":3},"readinessProbe":\
      "affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":\
      {"nodeSelectorTerms":[{"matchExpressions":[{"key":"topology.kubernetes.io/zone","operator":"In",\
      "values":["nodeSelector":{"tolerations":[{"operator":"Exists","effect":"NoSchedule"}],\
      "volumes":[{"emptyDir":{"medium":"Memory"}},{"persistentVolumeClaim":{"claimName":"\
      "configMap":{"defaultMode":420}}],"volumeMounts":[{"mountPath":"/dev/shm","readOnly":true}],\
      "ports":[{"containerPort":"protocol":"TCP"}],"serviceAccountName":"priorityClassName":"\
      "resourceClaims":[{"resourceClaimTemplateName":"resource.k8s.io/v1","deviceClassName":"\
      "leaderworkerset.x-k8s.io/v1","LeaderWorkerSet","leaderworkerset.sigs.k8s.io/group-index":"\
      leaderworkerset.sigs.k8s.io/group-key":"leaderworkerset.sigs.k8s.io/name":"\
      leaderworkerset.sigs.k8s.io/template-revision-hash":"leaderworkerset.sigs.k8s.io/worker-index":"\
      "jobset.x-k8s.io/v1alpha2","JobSet","jobset.sigs.k8s.io/jobset-name":"\
      jobset.sigs.k8s.io/replicatedjob-name":"jobset.sigs.k8s.io/job-index":"\
      jobset.sigs.k8s.io/restart-attempt":"training.kubeflow.org/replica-type":"ray.io/cluster":"\
      "apps/v1","Deployment","ReplicaSet","StatefulSet","pod-template-hash":"controller-revision-hash":"\
      apps.kubernetes.io/pod-index":"statefulset.kubernetes.io/pod-name":"app.kubernetes.io/name":"\
      "replicas":1,"readyReplicas":"updatedReplicas":"availableReplicas":"observedGeneration":1,\
      "scheduling.volcano.sh/v1beta1","scheduling.x-k8s.io/v1alpha1","kind":"PodGroup",\
      "spec":{"minMember":"minResources":{"queue":"default"},"scheduling.x-k8s.io/pod-group":"\
      scheduling.k8s.io/group-name":"kueue.x-k8s.io/queue-name":"app.kubernetes.io/managed-by":"podmuster",\
      "spec":{"parallelism":1,"completions":1,"backoffLimit":6,"selector":{"matchLabels":{\
      "template":{"metadata":{"labels":{"image":"command":["sh","-c","args":["env":[{"name":"value":"\
      "valueFrom":{"fieldRef":{"apiVersion":"v1","fieldPath":"metadata.name"}}},\
      "terminationMessagePath":"/dev/termination-log","terminationMessagePolicy":"File",\
      "imagePullPolicy":"IfNotPresent"}],"restartPolicy":"Never","terminationGracePeriodSeconds":30,\
      "dnsPolicy":"ClusterFirst","securityContext":{},"schedulerName":"default-scheduler"}},\
      "manualSelector":false,"completionMode":"NonIndexed","suspend":false,\
      "podReplacementPolicy":"TerminatingOrFailed"},"status":{"conditions":[{"type":"SuccessCriteriaMet",\
      {"type":"Complete","status":"True","lastProbeTime":"lastTransitionTime":"\
      "reason":"CompletionsReached","message":"Reached expected number of succeeded pods"}],\
      "startTime":"completionTime":"active":"succeeded":1,"terminating":0,"uncountedTerminatedPods":{},\
      "ready":0}}{"kind":"Pod","apiVersion":"v1","metadata":{"name":"generateName":"namespace":"uid":"\
      "resourceVersion":"generation":1,"creationTimestamp":"20"labels":{\
      "batch.kubernetes.io/controller-uid":"batch.kubernetes.io/job-completion-index":"\
      batch.kubernetes.io/job-name":"controller-uid":"job-name":"podmuster.io/gang":"workload",\
      "podmuster.io/group":"podmuster.io/rank":"podmuster.io/role":"annotations":{\
      "podmuster.io/pod-group-name":"podmuster.io/provider":"volcano","coscheduling","kubernetes",\
      "ownerReferences":[{"apiVersion":"batch/v1","kind":"Job","name":"controller":true,\
      "blockOwnerDeletion":true}],"finalizers":["batch.kubernetes.io/job-tracking"]},\
      "spec":{"containers":[{"name":"main","resources":{"limits":{"nvidia.com/gpu":"1"},\
      "requests":{"cpu":"memory":"Gi"}}}],"nodeName":"schedulingGates":[{"name":"podmuster.io/pod-group"}]},\
      "status":{"phase":"Pending"}}"Running"}}"Succeeded"}}\
      """
          .getBytes(StandardCharsets.UTF_8);

  /** One for all threads, since it holds 256 kB outside the heap. */
  private static final Deflater DEFLATER = new Deflater(Deflater.BEST_SPEED, true);

  private static final ThreadLocal<Inflater> INFLATERS =
      ThreadLocal.withInitial(() -> new Inflater(true));

  private Deflation() {}

  static synchronized byte[] deflate(byte[] text) {
    DEFLATER.reset();
    DEFLATER.setDictionary(DICTIONARY);
    ByteArrayOutputStream deflated = new ByteArrayOutputStream();
    try (OutputStream stream = new DeflaterOutputStream(deflated, DEFLATER, 2048)) {
      stream.write(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return deflated.toByteArray();
  }

  static byte[] inflate(byte[] deflated, int length) throws IOException {
    Inflater inflater = INFLATERS.get();
    inflater.reset();
    inflater.setDictionary(DICTIONARY);
    byte[] text = new byte[length];
    try (InputStream stream =
        new InflaterInputStream(new ByteArrayInputStream(deflated), inflater)) {
      stream.readNBytes(text, 0, length);
    }
    return text;
  }
}
