apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: decode}
spec:
  replicas: 3
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      metadata: {labels: {podmuster.io/gang: replica}}
      spec:
        schedulerName: scheduler-plugins-scheduler
        containers: [{name: main, image: trainer:1}]
