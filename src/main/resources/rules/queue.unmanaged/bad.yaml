apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: training}
spec: {clusterQueue: shared}
status: {conditions: [{type: Active, status: "True"}]}
---
# The Job as it reaches validation, after the webhook of Kueue has left it unsuspended.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  uid: 5d0c7a1e
  labels: {kueue.x-k8s.io/queue-name: training}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: trainer:1, resources: {limits: {nvidia.com/gpu: 8}}}
