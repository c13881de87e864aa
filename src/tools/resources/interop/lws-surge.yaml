apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: $NAME}
spec:
  replicas: $UNITS
  rolloutStrategy: {type: RollingUpdate, rollingUpdateConfiguration: {maxSurge: 1, maxUnavailable: 1}}
  leaderWorkerTemplate: {size: 2, workerTemplate: $POD(3)}
