apiVersion: v1
kind: Namespace
metadata:
  name: team-a
  labels: {podmuster.io/default-gang: enabled}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: serve, namespace: team-a}
spec:
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      spec:
        schedulerName: volcano
        containers:
          - {name: main, image: server:1}
