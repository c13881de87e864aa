apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: $NAME}
spec:
  replicas: 1
  startupPolicy: $STARTUP
  leaderWorkerTemplate: {size: $UNITS, workerTemplate: $POD($UNIT)}
