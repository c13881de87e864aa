apiVersion: apps/v1
kind: Deployment
metadata: {name: $NAME}
spec:
  replicas: $UNITS
  strategy: {type: Recreate}
  selector: {matchLabels: {example.com/workload: $NAME}}
  template: $POD($UNIT)
