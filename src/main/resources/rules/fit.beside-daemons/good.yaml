apiVersion: v1
kind: Node
metadata:
  name: gpu-0
status:
  allocatable: {cpu: "64", nvidia.com/gpu: "8"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs, namespace: monitoring}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers:
        - {name: main, image: logs:1, resources: {requests: {cpu: 500m}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: trainer:1, resources: {requests: {cpu: 63}}}
