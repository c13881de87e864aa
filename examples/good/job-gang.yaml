# One PodGroup with a minimum of 3. Roles by rank: main, main, main.
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    metadata:
      labels: {podmuster.io/gang: workload}
    spec:
      schedulerName: volcano
      restartPolicy: Never
      containers:
        - name: main
          image: busybox:1.37
          command: [sleep, "600"]
          resources: {requests: {cpu: 100m}}
