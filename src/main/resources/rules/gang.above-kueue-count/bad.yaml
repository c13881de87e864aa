apiVersion: v1
kind: Pod
metadata:
  name: member-0
  labels: {podmuster.io/gang: workload, kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: trio}
  annotations: {podmuster.io/min-count: "4", kueue.x-k8s.io/pod-group-total-count: "3"}
spec:
  containers: [{name: main, image: trainer:1}]
