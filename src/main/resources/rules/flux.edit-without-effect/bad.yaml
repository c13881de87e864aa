apiVersion: flux-framework.org/v1alpha2
kind: MiniCluster
metadata: {name: sim}
spec:
  size: 2
  maxSize: 4
  tasks: 8
  containers: [{image: "solver:1", command: solve}]
