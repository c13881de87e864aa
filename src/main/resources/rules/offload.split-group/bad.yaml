apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: train}
spec:
  pytorchReplicaSpecs:
    Master:
      template:
        spec: {containers: [{name: pytorch, image: train:1}]}
    Worker:
      replicas: 3
      template:
        metadata: {labels: {podmuster.io/offload: hpc}}
        spec: {containers: [{name: pytorch, image: train:1}]}
