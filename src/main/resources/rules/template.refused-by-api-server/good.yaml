apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: prefill}
spec:
  leaderWorkerTemplate:
    workerTemplate:
      spec:
        hostAliases: [{ip: 10.0.0.25, hostnames: [storage]}]
        containers: [{name: server, image: server:1}]
