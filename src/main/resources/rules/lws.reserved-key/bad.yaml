apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: prefill}
spec:
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      metadata: {labels: {leaderworkerset.sigs.k8s.io/worker-index: "0"}}
      spec:
        containers:
          - {name: server, image: server:1}
