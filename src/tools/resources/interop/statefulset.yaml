apiVersion: apps/v1
kind: StatefulSet
metadata: {name: $NAME}
spec:
  replicas: $UNITS
  podManagementPolicy: Parallel
  selector: {matchLabels: {example.com/workload: $NAME}}
  template: $POD($UNIT)
