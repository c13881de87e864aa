apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata: {name: $NAME, labels: $LABELS}
spec:
  runPolicy: {suspend: $SUSPEND, cleanPodPolicy: Running}
  paddleReplicaSpecs:
    Master: {replicas: 1, restartPolicy: $RESTART_POLICY, template: $POD(0)}
    Worker: {replicas: $UNITS, restartPolicy: $RESTART_POLICY, template: $POD($UNIT)}
