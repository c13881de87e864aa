# What the training run's stand-in cluster holds from the start.
- {apiVersion: v1, kind: Namespace, metadata: {name: team}}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-0, labels: {kubernetes.io/hostname: gpu-0, kubernetes.io/os: linux}}
  status: {allocatable: {cpu: "1024", memory: 8Ti, pods: "110", nvidia.com/gpu: "256"}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: gpus}, spec: {hard: {requests.nvidia.com/gpu: "512"}}}
- {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: nic}, spec: {}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  metadata: {name: nic}
  spec: {spec: {devices: {requests: [{name: nic, exactly: {deviceClassName: nic}}]}}}
- {apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: default}, status: {state: Open}}
- {apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: any}}
- {apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: gpus}, spec: {clusterQueue: main}}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: main}
  spec:
    namespaceSelector: {}
    resourceGroups:
      - coveredResources: [cpu, memory, nvidia.com/gpu]
        flavors:
          - name: any
            resources: [{name: cpu, nominalQuota: 1024}, {name: memory, nominalQuota: 8Ti}, {name: nvidia.com/gpu, nominalQuota: 256}]
- apiVersion: trainer.kubeflow.org/v1alpha1
  kind: ClusterTrainingRuntime
  metadata: {name: torch}
  spec:
    mlPolicy: {numNodes: 1, torch: {}}
    template:
      spec:
        replicatedJobs:
          - name: node
            template:
              metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
              spec: {template: {spec: {containers: [{name: node, image: trainer}]}}}
