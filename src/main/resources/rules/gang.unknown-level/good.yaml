apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: decode}
spec:
  replicas: 2
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      metadata: {labels: {podmuster.io/gang: replica}}
      spec:
        containers: [{name: main, image: trainer:1}]
