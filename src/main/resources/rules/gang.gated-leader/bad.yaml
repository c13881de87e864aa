apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: llm}
spec:
  replicas: 2
  groupIdentity: Hash
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      metadata: {labels: {podmuster.io/gang: workload}}
      spec: {containers: [{name: main, image: server}]}
