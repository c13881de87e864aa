apiVersion: batch/v1
kind: CronJob
metadata: {name: $NAME}
spec:
  schedule: '@yearly'
  jobTemplate:
    spec: {parallelism: $UNITS, completions: $UNITS, backoffLimit: $RETRIES, template: $TASK($UNIT)}
