apiVersion: flux-framework.org/v1alpha2
kind: MiniCluster
metadata: {name: sim}
spec:
  size: 2
  containers: [{name: solver, image: "solver:1"}, {name: web, image: nginx}]
