apiVersion: flux-framework.org/v1alpha2
kind: MiniCluster
metadata: {name: sim-v2}
spec:
  size: 2
  containers: [{image: "solver:1", command: solve}]
