# What lws.yaml and trainjob.yaml refer to.
{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu.example.com}, spec: {}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: eight-gpus}
spec: {spec: {devices: {requests: [{name: gpus, exactly: {deviceClassName: gpu.example.com, allocationMode: ExactCount, count: 8}}]}}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: default}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: gpus}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu, memory, nvidia.com/gpu]
      flavors:
        - name: default
          resources: [{name: cpu, nominalQuota: "4096"}, {name: memory, nominalQuota: 32Ti}, {name: nvidia.com/gpu, nominalQuota: "512"}]
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: gpus}, spec: {clusterQueue: gpus}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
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
            spec:
              template:
                metadata: {labels: {podmuster.io/gang: workload}}
                spec:
                  schedulerName: scheduler-plugins-scheduler
                  volumes: [{name: checkpoints, emptyDir: {}}, {name: shm, emptyDir: {medium: Memory}}]
                  containers:
                    - name: node
                      image: registry.example.com/torch:2.7
                      volumeMounts: [{name: checkpoints, mountPath: /checkpoints}, {name: shm, mountPath: /dev/shm}]
