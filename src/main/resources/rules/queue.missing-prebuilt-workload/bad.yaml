apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: reserved}
spec: {queueName: training}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  labels: {kueue.x-k8s.io/queue-name: training, kueue.x-k8s.io/prebuilt-workload-name: booked}
spec:
  suspend: true
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: trainer:1, resources: {limits: {nvidia.com/gpu: 8}}}
