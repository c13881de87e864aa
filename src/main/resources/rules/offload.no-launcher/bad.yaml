apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: solve}
spec:
  mpiReplicaSpecs:
    Launcher:
      template:
        metadata:
          labels: {podmuster.io/offload: hpc}
        spec: {containers: [{name: launcher, image: solve:1}]}
    Worker:
      replicas: 2
      template:
        metadata: {labels: {podmuster.io/offload: hpc}}
        spec: {containers: [{name: worker, image: solve:1}]}
