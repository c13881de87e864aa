apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: $NAME}
spec:
  runLauncherAsWorker: true
  mpiReplicaSpecs:
    Launcher: {replicas: 1, template: $POD($UNIT)}
    Worker: {replicas: $UNITS, template: $POD($UNIT)}
