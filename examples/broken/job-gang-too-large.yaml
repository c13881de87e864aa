# The gang waits for 8 pods, and the Job has only 4. They would stay Pending for ever.
apiVersion: batch/v1
kind: Job
metadata:
  name: sweep
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    metadata:
      labels:
        podmuster.io/gang: workload
      annotations:
        podmuster.io/min-count: "8"
    spec:
      schedulerName: volcano
      restartPolicy: Never
      containers:
        - name: trainer
          image: registry.example.com/trainer:1.0
