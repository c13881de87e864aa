apiVersion: batch/v1
kind: Job
metadata: {name: $NAME, labels: $LABELS}
spec:
  completionMode: Indexed
  parallelism: $UNITS
  completions: $UNITS
  backoffLimit: $RETRIES
  suspend: $SUSPEND
  template: $TASK($UNIT)
