apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: serve, labels: {ray.io/gang-scheduling-enabled: "false"}}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: main, image: trainer:1}]}
