apiVersion: flux-framework.org/v1alpha2
kind: MiniCluster
metadata: {name: sim}
spec:
  size: 2
  containers: [{runFlux: true, image: "solver:1"}, {name: web, image: nginx}]
