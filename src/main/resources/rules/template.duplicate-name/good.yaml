apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: prefill}
spec:
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        initContainers:
          - {name: fetch, image: fetch:1}
        containers:
          - {name: server, image: server:1}
