apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata: {name: $NAME, labels: $LABELS}
spec:
  runPolicy: {suspend: $SUSPEND, cleanPodPolicy: Running}
  xgbReplicaSpecs:
    Master: {replicas: 1, restartPolicy: $RESTART_POLICY, template: $POD(0)}
    Worker: {replicas: $UNITS, restartPolicy: $RESTART_POLICY, template: $POD($UNIT)}
