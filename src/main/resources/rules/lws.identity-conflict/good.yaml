apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: prefill}
spec:
  replicas: 4
  groupIdentity: Ordinal
  rolloutStrategy: {rollingUpdateConfiguration: {partition: 2}}
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        containers:
          - {name: server, image: server:1}
