apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: decode, annotations: {scheduling.k8s.io/group-template-name: decode}}
spec:
  scheduling: {replica: {}}
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      spec:
        containers: [{name: main, image: trainer:1}]
