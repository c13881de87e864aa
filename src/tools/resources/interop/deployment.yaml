apiVersion: apps/v1
kind: Deployment
metadata: {name: $NAME}
spec:
  replicas: $UNITS
  strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 1}}
  selector: {matchLabels: {example.com/workload: $NAME}}
  template: $POD($UNIT)
