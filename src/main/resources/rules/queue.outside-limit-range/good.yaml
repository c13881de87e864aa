apiVersion: v1
kind: LimitRange
metadata: {name: containers}
spec: {limits: [{type: Container, max: {cpu: 8}}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  labels: {kueue.x-k8s.io/queue-name: training}
spec:
  suspend: true
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: trainer:1, resources: {limits: {cpu: 8}}}
