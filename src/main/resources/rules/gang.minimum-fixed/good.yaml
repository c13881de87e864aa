# The cluster serves: scheduling.k8s.io/v1beta1
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: decode}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      metadata: {labels: {podmuster.io/gang: workload}}
      spec:
        containers: [{name: main, image: trainer:1}]
