apiVersion: v1
kind: Pod
metadata:
  name: member-0
  labels: {scheduling.x-k8s.io/pod-group: train}
  annotations: {scheduling.k8s.io/group-name: train}
spec:
  schedulerName: volcano
  containers: [{name: main, image: trainer:1}]
