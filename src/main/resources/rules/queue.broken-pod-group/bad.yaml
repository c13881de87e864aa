apiVersion: v1
kind: Pod
metadata:
  name: sampler-0
  labels: {kueue.x-k8s.io/queue-name: training, kueue.x-k8s.io/pod-group-name: sampler}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3"}
spec:
  containers: [{name: main, image: sampler:1}]
---
apiVersion: v1
kind: Pod
metadata:
  name: sampler-1
  labels: {kueue.x-k8s.io/queue-name: training, kueue.x-k8s.io/pod-group-name: sampler}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  containers: [{name: main, image: sampler:1}]
