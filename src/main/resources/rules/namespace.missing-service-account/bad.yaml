apiVersion: v1
kind: ServiceAccount
metadata: {name: trainer}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: trianer
      containers:
        - {name: main, image: trainer:1}
