apiVersion: v1
kind: Pod
metadata:
  name: member-0
  annotations: {scheduling.k8s.io/group-name: train}
spec:
  containers: [{name: main, image: trainer:1}]
