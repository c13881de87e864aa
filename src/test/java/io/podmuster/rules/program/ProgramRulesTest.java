package io.podmuster.rules.program;

import static io.podmuster.testing.Yamls.assertFindings;
import static io.podmuster.testing.Yamls.container;
import static io.podmuster.testing.Yamls.gets;
import static io.podmuster.testing.Yamls.job;
import static io.podmuster.testing.Yamls.limits;
import static io.podmuster.testing.Yamls.lws;
import static io.podmuster.testing.Yamls.namespace;
import static io.podmuster.testing.Yamls.object;
import static io.podmuster.testing.Yamls.pod;
import static io.podmuster.testing.Yamls.pyTorchJob;
import static io.podmuster.testing.Yamls.rayGroups;
import static io.podmuster.testing.Yamls.unknownWebhook;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ProgramRulesTest {
  private static final String PLAIN = container("");
  private static final String VLLM = "vllm serve m --tensor-parallel-size 8";
  private static final String SGLANG = "python3 -m sglang.launch_server --tp 16 --nnodes ";
  private static final String RAY_VLLM =
      "bash multi-node-serving.sh leader; " + VLLM + " --pipeline_parallel_size=2";

  /** A container that runs a script, and has all the shared memory of its node. */
  private static String runs(String script, int gpus) {
    return "hostIPC: true, " + runs(script, gpus, "");
  }

  private static String runs(String script, int gpus, String more) {
    return container(
        "command: [bash, -ec], args: [%s], resources: {limits: {nvidia.com/gpu: %d}}, %s"
            .formatted(TextNode.valueOf(script), gpus, more));
  }

  private static String mpiJob(String spec, String script) {
    return object(
        "kubeflow.org/v2beta1",
        "MPIJob",
        "name: solve",
        "spec: {%s mpiReplicaSpecs: {Launcher: {template: {spec: {%s}}}, Worker: {replicas: 2, template: {spec: {%s}}}}}"
            .formatted(spec, runs(script, 0), limits("nvidia.com/gpu: 8")));
  }

  private static String trainJob(String policy, String workerLabel, String trainer) {
    String job =
        "{name: %s, template: {metadata: {labels: {%s}}, spec: {template: {spec: {containers: [{name: node, image: x, command: [%s]}]}}}}}";
    String step = "trainer.kubeflow.org/trainjob-ancestor-step: trainer";
    String jobs =
        policy.startsWith("mpi")
            ? job.formatted("launcher", step, "mpirun")
                + ", "
                + job.formatted("node", workerLabel.replace("STEP", step), "/usr/sbin/sshd")
            : job.formatted("node", step, "torchrun, train.py");
    return object(
            "trainer.kubeflow.org/v1alpha1",
            "ClusterTrainingRuntime",
            "name: r",
            "spec: {mlPolicy: {%s}, template: {spec: {replicatedJobs: [%s]}}}"
                .formatted(policy, jobs))
        + object(
            "trainer.kubeflow.org/v1alpha1",
            "TrainJob",
            "name: t",
            "spec: {runtimeRef: {name: r}, trainer: {numNodes: 2, " + trainer + "}}");
  }

  static Stream<Arguments> gpus() {
    String claimed =
        object(
            "resource.k8s.io/v1",
            "ResourceClaimTemplate",
            "name: g",
            "spec: {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: gpu.example.com, count: 2}}]}}}");
    String claiming =
        pod(
            "resourceClaims: [{name: g, resourceClaimTemplateName: g}], "
                + runs(VLLM, 0).replace("limits: {nvidia.com/gpu: 0}", "claims: [{name: g}]"));
    String rayJob =
        object(
            "ray.io/v1",
            "RayJob",
            "name: r",
            "spec: {entrypoint: %s, rayClusterSpec: {%s}}"
                .formatted(VLLM, rayGroups(2, limits("nvidia.com/gpu: 2"))));
    String sized =
        "hostIPC: true, " + runs("vllm serve $MODEL -tp ${TP}", 4, "env: [{name: TP, value: '8'}]");
    return Stream.of(
        gets(
            "tensor size",
            pod(runs(VLLM, 4)),
            "program.too-few-gpus at spec.containers[0].args[0]: vLLM needs 8 GPUs in this pod (tensor size 8), and container \"main\" gets 4, so it cannot start."),
        gets(
            "Ray's other workers may be in another object",
            pod(runs(VLLM + " --distributed-executor-backend ray", 4))),
        gets(
            "a variable after a switch may hold options",
            pod(runs(VLLM + " --trust-remote-code $MORE", 4))),
        gets("enough of them", pod(runs(VLLM, 8))),
        gets("the last value counts", pod(runs(VLLM + " -tp 4", 4))),
        gets(
            "data size",
            pod(runs(VLLM + " -dp 2", 8)),
            "16 GPUs in this pod (tensor size 8 times data size 2)"),
        gets("data ranks elsewhere", pod(runs(VLLM + " -dp 2 --data-parallel-size-local 1", 8))),
        gets(
            "a pod that only serves the API",
            pod(runs(VLLM + " -dp 2 --data-parallel-size-local 0", 1))),
        gets("a size in a variable", pod(sized), "at spec.containers[0].env[0].value"),
        gets("which the script changes", pod(sized.replace("vllm serve", "TP=4; vllm serve"))),
        gets("a variable may add options", pod(runs(VLLM + " --trust-remote-code $EXTRA_ARGS", 4))),
        gets(
            "the image's own entrypoint",
            pod(
                runs("", 4)
                    .replace(
                        "image: x, command: [bash, -ec], args: [\"\"]",
                        "image: 'vllm/vllm-openai:v1', args: [-tp, '8']")),
            "vLLM needs 8"),
        gets("a command that is only printed", pod(runs("echo " + VLLM, 4))),
        gets("no GPU at all", pod(runs(VLLM, 0))),
        gets(
            "a privileged container sees the node's",
            pod(runs(VLLM, 4, "securityContext: {privileged: true}"))),
        gets("GPUs of a claim", claimed + claiming, "gets 2"),
        gets("an unknown claim", claiming),
        gets("Ray spans a replica", lws(3, 2, "", runs(RAY_VLLM, 8))),
        gets(
            "but not two",
            lws(3, 2, "", runs(RAY_VLLM, 4)),
            "vLLM needs 16 GPUs (tensor size 8 times pipeline size 2), and each replica has 8 in 2 pods"),
        gets(
            "a lone pod's Ray cluster may have other pods",
            pod(runs("ray start --head; " + VLLM, 4))),
        gets(
            "a RayJob's entrypoint",
            rayJob,
            "at spec.entrypoint: vLLM needs 8 GPUs (tensor size 8), and the RayJob has 4"),
        gets(
            "an autoscaler may add them",
            rayJob.replace("headGroupSpec", "enableInTreeAutoscaling: true, headGroupSpec")),
        gets("SGLang over a replica", lws(1, 2, "", runs(SGLANG + "$(LWS_GROUP_SIZE)", 8))),
        gets(
            "with too few in each pod",
            lws(1, 2, "", runs(SGLANG + "$(LWS_GROUP_SIZE)", 4)),
            "SGLang needs 8 GPUs in this pod (tensor size 16, over 2 nodes)"),
        gets(
            "data-parallel attention adds no rank",
            pod(runs("python -m sglang.launch_server --tp 8 --dp 8 --enable-dp-attention", 8))),
        gets(
            "torchrun",
            pod(runs("torchrun --nproc_per_node=8 train.py", 4)),
            "torchrun needs 8 GPUs"),
        gets(
            "an option of the launched program",
            pod(runs("torchrun --standalone train.py --nproc-per-node 8", 4))),
        gets("ranks on Gloo", pod(runs("torchrun --nproc_per_node=8 train.py --backend=gloo", 4))),
        gets(
            "a PyTorchJob's field",
            pyTorchJob("nprocPerNode: '8',", 0, limits("nvidia.com/gpu: 4")),
            "at spec.nprocPerNode"),
        gets(
            "which the command overrules",
            pyTorchJob("nprocPerNode: '8',", 0, runs("torchrun --nproc-per-node 4 train.py", 4))),
        gets(
            "a TrainJob's field",
            trainJob(
                "torch: {}",
                "",
                "numProcPerNode: 2, resourcesPerNode: {limits: {nvidia.com/gpu: 1}}"),
            "at spec.trainer.numProcPerNode"));
  }

  static Stream<Arguments> nodes() {
    return Stream.of(
        gets(
            "more nodes than pods",
            lws(4, 2, "", runs(SGLANG + "4", 8)),
            "SGLang runs with --nnodes 4, and each replica has 2 pods, so it will wait"),
        gets("subgroups", lws(1, 4, "subGroupPolicy: {subGroupSize: 2},", runs(SGLANG + "2", 8))),
        gets("more pods than nodes", lws(1, 3, "", runs(SGLANG + "2", 8)), "--nnodes 2 in 3 pods"),
        gets(
            "an elastic range that holds them",
            pyTorchJob("", 2, runs("torchrun --nnodes=1:4 t.py", 1))),
        gets(
            "a Job may have its other ranks elsewhere",
            job(2, runs("torchrun --nnodes 4 --master-addr head t.py", 1))),
        gets(
            "unless they meet at its first pod",
            job(2, runs("torchrun --nnodes 4 --master-addr train-0.train t.py", 1)),
            "the Job has 2 pods"),
        gets(
            "the default bounds leave the master out",
            pyTorchJob("elasticPolicy: {},", 3, PLAIN),
            "program.elastic-bounds at spec.elasticPolicy: The rendezvous takes at most 3 nodes, and the job has 4 pods"),
        gets(
            "too few for the lower bound",
            pyTorchJob("elasticPolicy: {minReplicas: 4, maxReplicas: 8},", 2, PLAIN),
            "waits for 4 nodes, and the job has 3 pods"),
        gets(
            "an autoscaler adds them",
            pyTorchJob(
                "elasticPolicy: {minReplicas: 4, maxReplicas: 8, metrics: [{type: Resource}]},",
                2,
                PLAIN)),
        gets(
            "crossed bounds",
            pyTorchJob("elasticPolicy: {minReplicas: 4, maxReplicas: 2},", 2, PLAIN),
            "minReplicas is 4, above maxReplicas of 2"));
  }

  static Stream<Arguments> mpi() {
    String gpus = "resourcesPerNode: {limits: {nvidia.com/gpu: 4}}, ";
    return Stream.of(
        gets(
            "more processes than slots",
            mpiJob("", "mpirun --allow-run-as-root -mca pml ob1 -x PATH -np 16 solve"),
            "mpirun asks for 16 processes, and the hostfile has 2 hosts with 1 slot each"),
        gets("enough slots", mpiJob("slotsPerWorker: 8,", "mpirun -np 16 solve")),
        gets(
            "the launcher has slots too",
            mpiJob("runLauncherAsWorker: true,", "mpirun -np 3 solve")),
        gets(
            "oversubscribed on purpose", mpiJob("", "mpirun --map-by :OVERSUBSCRIBE -np 16 solve")),
        gets("hosts of its own", mpiJob("", "mpirun -np 16 --hostfile /tmp/hosts solve")),
        gets("another implementation", mpiJob("mpiImplementation: Intel,", "mpirun -np 16 solve")),
        gets("an option of the launched program", mpiJob("", "mpirun solve -n 1000")),
        gets(
            "Trainer gives each GPU a slot",
            trainJob("mpi: {}", "", gpus + "command: [mpirun, -np, '8', solve]")),
        gets(
            "and no more",
            trainJob("mpi: {}", "", gpus + "command: [mpirun, -np, '9', solve]"),
            "2 hosts with 4 slots each"),
        gets(
            "the command replaces sshd",
            trainJob("mpi: {}", "STEP", "command: [mpirun, solve]"),
            "program.command-replaces-sshd at spec.trainer.command"),
        gets("a script may start it", trainJob("mpi: {}", "STEP", "command: [bash, /start.sh]")),
        gets("no command", trainJob("mpi: {}", "STEP", "image: y")));
  }

  static Stream<Arguments> sharedMemory() {
    String mounted =
        "volumes: [{name: m, emptyDir: {medium: Memory, sizeLimit: %s}}], "
            + runs(VLLM, 8, "volumeMounts: [{name: m, mountPath: /dev/shm}]");
    return Stream.of(
        gets(
            "the default",
            pod(runs(VLLM, 8, "")),
            "program.small-shared-memory at spec.containers[0].volumeMounts: Container \"main\" runs 8 GPU ranks with 64Mi"),
        gets(
            "a small volume",
            pod(mounted.formatted("16Mi")),
            "at spec.volumes[0].emptyDir.sizeLimit"),
        gets("a large one", pod(mounted.formatted("1Gi"))),
        gets("mere copies", pod(runs("vllm serve m --data-parallel-size 8", 8, ""))),
        gets("one rank", pod(runs("vllm serve m", 8, ""))),
        gets(
            "a rank for each GPU",
            pyTorchJob("", 0, runs("torchrun t.py", 4, "")),
            "runs 4 GPU ranks"),
        gets(
            "NCCL is told not to use it",
            pod(runs(VLLM, 8, "env: [{name: NCCL_SHM_DISABLE, value: '1'}]"))),
        gets("a webhook may mount it", unknownWebhook() + pod(runs(VLLM, 8, ""))),
        gets(
            "KubeRay does",
            object(
                "ray.io/v1",
                "RayCluster",
                "name: r",
                "spec: {" + rayGroups(1, runs(VLLM, 8, "")) + "}")));
  }

  static Stream<Arguments> network() {
    String meshed = namespace("istio-injection: enabled");
    String ranks = runs("torchrun --nnodes 2 --master-addr train-0.train t.py", 1);
    String onHost = "hostNetwork: true, ";
    return Stream.of(
        gets(
            "a mesh between ranks",
            meshed + job(2, ranks),
            "program.service-mesh at spec.template.metadata"),
        gets(
            "a revision of it",
            namespace("istio.io/rev: a") + mpiJob("", "mpirun solve"),
            "Launcher.template.metadata",
            "Worker.template.metadata"),
        gets(
            "the pods opt out",
            meshed + job("", 2, "labels: {sidecar.istio.io/inject: 'false'}", ranks)),
        gets(
            "or choose their traffic",
            meshed
                + job(
                    "",
                    2,
                    "annotations: {traffic.sidecar.istio.io/excludeInboundPorts: '29500'}",
                    ranks)),
        gets("pods that are no ranks", meshed + job(2, PLAIN)),
        gets("a single rank", meshed + pyTorchJob("", 0, PLAIN)),
        gets(
            "a name in the command, where Istio leaves the host's network alone",
            meshed + job(2, onHost + ranks),
            "program.host-network-dns at spec.template.spec.dnsPolicy"),
        gets("the cluster's DNS", job(2, onHost + "dnsPolicy: ClusterFirstWithHostNet, " + ranks)),
        gets("no name is looked up", lws(1, 2, "", onHost + PLAIN)),
        gets(
            "the leader's is",
            lws(1, 2, "", onHost + runs("join $LWS_LEADER_ADDRESS", 1)),
            "cannot look up LWS_LEADER_ADDRESS"),
        gets(
            "Ray's workers look up the head",
            object(
                "ray.io/v1",
                "RayCluster",
                "name: r",
                "spec: {" + rayGroups(1, onHost + PLAIN) + "}"),
            "the head's Service"),
        gets(
            "the MPI operator sets the policy",
            mpiJob("", "mpirun -H solve-worker-0.solve solve").replace("hostIPC", "hostNetwork")));
  }

  static Stream<Arguments> placeholders() {
    String keys =
        "annotations: {yunikorn.apache.org/task-group-name: w, yunikorn.apache.org/task-groups: '[{\"name\": \"w\", \"minMember\": 2, \"minResource\": {\"cpu\": \"2\"}}]'}";
    String yunikorn = "schedulerName: yunikorn, ";
    return Stream.of(
        gets(
            "smaller than the pod",
            job("", 2, keys, yunikorn + limits("cpu: 4, memory: 1Gi")),
            "requests 4 cpu and 1Gi memory, and the placeholders of task group \"w\" reserve 2 and 0"),
        gets("as large", job("", 2, keys, yunikorn + limits("cpu: 2000m"))),
        gets(
            "under another scheduler",
            job("", 2, keys, "schedulerName: volcano, " + limits("cpu: 4"))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"gpus", "nodes", "mpi", "sharedMemory", "network", "placeholders"})
  void reports(String story, String yaml, List<String> expected) {
    assertFindings(yaml, "program.", expected);
  }
}
