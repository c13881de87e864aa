apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: decode}
spec:
  startupPolicy: LeaderReady
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      metadata: {labels: {podmuster.io/gang: role}}
      spec:
        containers: [{name: main, image: trainer:1}]
