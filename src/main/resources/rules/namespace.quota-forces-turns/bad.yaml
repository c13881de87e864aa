apiVersion: v1
kind: ResourceQuota
metadata: {name: team}
spec:
  hard: {requests.nvidia.com/gpu: 16}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: trainer:1, resources: {limits: {nvidia.com/gpu: 8}}}
