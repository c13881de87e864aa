apiVersion: v1
kind: Pod
metadata:
  name: member-0
  labels: {scheduling.x-k8s.io/pod-group: train}
spec:
  nodeName: gpu-1
  containers: [{name: main, image: trainer:1}]
