apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: solve}
spec:
  slotsPerWorker: 4
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          containers:
            - {name: main, image: solver:1, command: [mpirun, -np, "8", solve]}
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - {name: main, image: solver:1}
