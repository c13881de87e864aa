apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: $NAME, labels: $LABELS}
spec:
  runPolicy: {suspend: $SUSPEND, cleanPodPolicy: Running}
  tfReplicaSpecs:
    Chief: {replicas: 1, restartPolicy: $RESTART_POLICY, template: $POD(0)}
    Worker: {replicas: $UNITS, restartPolicy: $RESTART_POLICY, template: $POD($UNIT)}
