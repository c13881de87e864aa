apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: decode}
spec:
  scheduling: {replica: {}}
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      spec:
        schedulerName: volcano
        containers: [{name: main, image: trainer:1}]
