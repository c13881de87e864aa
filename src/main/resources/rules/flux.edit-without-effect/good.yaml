apiVersion: flux-framework.org/v1alpha2
kind: MiniCluster
metadata: {name: sim}
spec:
  size: 4
  maxSize: 4
  containers: [{image: "solver:1", command: solve}]
