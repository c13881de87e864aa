apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: $NAME}
spec:
  schedulerName: volcano
  tasks: [{name: node, replicas: $UNITS, template: $TASK($UNIT)}]
