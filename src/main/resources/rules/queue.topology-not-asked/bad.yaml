apiVersion: batch/v1
kind: Job
metadata:
  name: train
  labels: {kueue.x-k8s.io/queue-name: training}
spec:
  suspend: true
  parallelism: 4
  completions: 4
  template:
    metadata:
      labels: {podmuster.io/gang: workload}
      annotations:
        podmuster.io/topology: example.com/rack
    spec:
      schedulerName: volcano
      restartPolicy: Never
      containers:
        - {name: main, image: trainer:1}
