apiVersion: flux-framework.org/v1alpha2
kind: MiniCluster
metadata: {name: sim}
spec:
  size: 2
  backoffLimit: -1
  containers: [{image: "solver:1", command: solve}]
