apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    metadata: {labels: {podmuster.io/offload: hpc}}
    spec:
      restartPolicy: Never
      containers: [{name: train, image: train:1}]
