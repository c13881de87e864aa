# One PodGroup with a minimum of 2. Roles by rank: main, main.
apiVersion: flux-framework.org/v1alpha2
kind: MiniCluster
metadata: {name: sim}
spec:
  size: 2
  minSize: 2
  maxSize: 6
  pod:
    schedulerName: volcano
    labels: {podmuster.io/gang: workload}
  containers:
    - image: rockylinux:9
      command: sleep 600
      resources: {requests: {cpu: 1}}
