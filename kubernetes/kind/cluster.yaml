# Set up like the local test control plane, so that the same tests run on both.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
# Frees scheduling.k8s.io for the simulated PodGroup and Workload.
runtimeConfig:
  scheduling.k8s.io/v1: "false"
nodes:
  - role: control-plane
    image: kindest/node:v1.34.0
    kubeadmConfigPatches:
      - |
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
            disable-admission-plugins: TaintNodesByCondition,Priority
        controllerManager:
          extraArgs:
            controllers: "*,bootstrapsigner,tokencleaner,-node-lifecycle-controller"
            kube-api-qps: "1000"
            kube-api-burst: "2000"
