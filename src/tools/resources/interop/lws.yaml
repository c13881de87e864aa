apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: $NAME}
spec:
  replicas: $UNITS
  leaderWorkerTemplate: {size: 2, workerTemplate: $POD(3)}
