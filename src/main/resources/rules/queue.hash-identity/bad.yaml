apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: decode
  labels: {kueue.x-k8s.io/queue-name: serving}
spec:
  groupIdentity: Hash
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        containers: [{name: server, image: server:1}]
