apiVersion: apps/v1
kind: StatefulSet
metadata: {name: shards, annotations: {scheduling.volcano.sh/group-min-member: "4"}}
spec:
  replicas: 4
  selector: {matchLabels: {app: shards}}
  template:
    metadata: {labels: {app: shards}}
    spec: {schedulerName: volcano, containers: [{name: main, image: trainer:1}]}
