apiVersion: kubeflow.org/v1
kind: JAXJob
metadata: {name: $NAME, labels: $LABELS}
spec:
  runPolicy: {suspend: $SUSPEND, cleanPodPolicy: Running}
  jaxReplicaSpecs:
    Worker: {replicas: $UNITS, restartPolicy: $RESTART_POLICY, template: $POD($UNIT)}
