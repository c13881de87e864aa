apiVersion: batch/v1
kind: Job
metadata: {name: $NAME}
spec:
  completionMode: Indexed
  parallelism: $UNITS
  completions: $COMPLETIONS
  template: $TASK($UNIT)
