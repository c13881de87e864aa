apiVersion: apps/v1
kind: StatefulSet
metadata: {name: shards, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 4
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: shards}}
  template:
    metadata: {labels: {app: shards, podmuster.io/gang: workload}}
    spec: {containers: [{name: main, image: trainer:1}]}
