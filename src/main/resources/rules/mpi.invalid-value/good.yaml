apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: solve}
spec:
  mpiReplicaSpecs:
    Launcher:
      restartPolicy: OnFailure
      template:
        spec: {containers: [{name: main, image: solver:1}]}
