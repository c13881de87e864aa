apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: $NAME}
spec:
  replicas: 1
  leaderWorkerTemplate: {size: $UNITS, workerTemplate: $POD($UNIT)}
