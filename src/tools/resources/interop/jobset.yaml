apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: $NAME, labels: $LABELS}
spec:
  suspend: $SUSPEND
  failurePolicy: {maxRestarts: $RESTARTS}
  replicatedJobs:
    - name: node
      replicas: $UNITS
      template:
        spec: {parallelism: 1, completions: 1, backoffLimit: $RETRIES, template: $TASK($UNIT)}
