apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: decode}
spec:
  leaderWorkerTemplate:
    size: 4
    leaderTemplate:
      metadata: {}
      spec: {containers: [{name: main, image: trainer:1}]}
    workerTemplate:
      metadata: {labels: {podmuster.io/gang: replica}}
      spec: {containers: [{name: main, image: trainer:1}]}
