apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: train}
spec:
  runPolicy: {schedulingPolicy: {minAvailable: 6}}
  pytorchReplicaSpecs:
    Worker:
      replicas: 6
      template:
        spec: {containers: [{name: pytorch, image: trainer:1}]}
