apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: solve}
spec:
  mpiReplicaSpecs:
    Launcher:
      template:
        spec: {containers: [{name: main, image: solver:1}]}
    Worker:
      replicas: 4
      template:
        spec: {containers: [{name: main, image: solver:1}]}
