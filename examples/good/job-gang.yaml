# Podmuster makes a PodGroup with a minimum of 4, and holds the pods until it exists.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    metadata:
      labels:
        podmuster.io/gang: workload
    spec:
      schedulerName: scheduler-plugins-scheduler
      restartPolicy: Never
      containers:
        - name: trainer
          image: registry.example.com/trainer:1.0
          resources:
            limits:
              nvidia.com/gpu: 1
