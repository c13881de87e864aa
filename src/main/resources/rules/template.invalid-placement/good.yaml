apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: prefill}
spec:
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        tolerations: [{key: nvidia.com/gpu, operator: Exists}]
        containers:
          - {name: server, image: server:1}
