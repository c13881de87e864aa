apiVersion: v1
kind: Pod
metadata:
  name: train-debug
  labels:
    jobset.sigs.k8s.io/jobset-name: train
    jobset.sigs.k8s.io/replicatedjob-name: node
    podmuster.io/gang: workload
spec:
  containers: [{name: main, image: trainer:1}]
