apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: $NAME, labels: $LABELS}
spec:
  runPolicy: {suspend: $SUSPEND, backoffLimit: $RETRIES, cleanPodPolicy: Running}
  mpiReplicaSpecs:
    Launcher: {replicas: 1, restartPolicy: Never, template: $POD(0)}
    Worker: {replicas: $UNITS, template: $POD($UNIT)}
