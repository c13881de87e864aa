# The cluster serves: scheduling.k8s.io/v1beta1
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 10}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: decode}
spec:
  leaderWorkerTemplate:
    size: 4
    leaderTemplate:
      metadata: {labels: {podmuster.io/gang: replica}}
      spec: {priorityClassName: high, containers: [{name: main, image: trainer:1}]}
    workerTemplate:
      metadata: {labels: {podmuster.io/gang: replica}}
      spec: {priorityClassName: high, containers: [{name: main, image: trainer:1}]}
