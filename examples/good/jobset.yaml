# One PodGroup with a minimum of 4. Roles by rank: node, node, node, node.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: pretrain}
spec:
  replicatedJobs:
    - name: node
      replicas: 2
      template:
        spec:
          completions: 2
          parallelism: 2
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
