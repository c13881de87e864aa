apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: prefill}
spec:
  replicas: 3
  rolloutStrategy:
    rollingUpdateConfiguration: {maxUnavailable: 25%, maxSurge: 0}
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        containers:
          - {name: server, image: server:1}
