apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: decode}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      spec:
        nodeSelector: {kubernetes.io/hostname: gpu-1}
        schedulingGates: [{name: example.com/approval}]
        containers: [{name: main, image: trainer:1}]
