apiVersion: batch/v1
kind: Job
metadata: {name: train, labels: {podmuster.io/gang: workload}}
spec:
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: trainer:1}]
