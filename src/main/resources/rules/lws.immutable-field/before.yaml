apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: prefill}
spec:
  leaderWorkerTemplate:
    size: 8
    subGroupPolicy: {subGroupSize: 4}
    workerTemplate:
      spec:
        containers:
          - {name: server, image: server:1}
