apiVersion: batch/v1
kind: Job
metadata:
  name: train
  labels: {kueue.x-k8s.io/queue-name: training}
spec:
  suspend: true
  parallelism: 12
  completions: 12
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-slice-required-topology: example.com/rack
        kueue.x-k8s.io/podset-slice-size: "4"
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: trainer:1, resources: {limits: {nvidia.com/gpu: 8}}}
