apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: solve}
spec:
  launcherCreationPolicy: AtStartup
  mpiReplicaSpecs:
    Launcher:
      template:
        metadata: {labels: {podmuster.io/offload: hpc}, annotations: {interlink.eu/launcher: mpi}}
        spec: {containers: [{name: mpi, image: solve:1}]}
    Worker:
      replicas: 2
      template:
        metadata: {labels: {podmuster.io/offload: hpc}}
        spec: {containers: [{name: mpi, image: solve:1}]}
