apiVersion: v1
kind: Node
metadata:
  name: gpu-0
spec:
  taints: [{key: example.com/reserved, effect: NoSchedule}]
status:
  allocatable: {cpu: "64", nvidia.com/gpu: "8"}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      tolerations: [{key: example.com/reserved, operator: Exists}]
      containers:
        - {name: main, image: trainer:1, resources: {limits: {nvidia.com/gpu: 8}}}
