apiVersion: v1
kind: Pod
metadata:
  name: member-0
  labels: {podmuster.io/gang: workload}
  annotations: {podmuster.io/min-count: "2"}
spec:
  containers: [{name: main, image: trainer:1}]
