apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: sample
  labels:
    kueue.x-k8s.io/queue-name: gpus
spec:
  runtimeRef: {apiGroup: trainer.kubeflow.org, kind: ClusterTrainingRuntime, name: torch}
  suspend: true
  managedBy: trainer.kubeflow.org/trainjob-controller
  trainer:
    numNodes: 8
    image: registry.example.com/tune:1.4
    command: [torchrun, tune.py]
    args: [--model=large-70b, --epochs=3, --checkpoints=/checkpoints]
    env:
      - {name: NCCL_DEBUG, value: WARN}
      - {name: TOKEN, valueFrom: {secretKeyRef: {name: models, key: token}}}
    resourcesPerNode:
      requests: {cpu: "32", memory: 256Gi}
      limits: {memory: 256Gi, nvidia.com/gpu: "8"}
