apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: serve}
spec:
  headGroupSpec:
    template:
      metadata:
        labels: {podmuster.io/gang: existing}
      spec: {containers: [{name: main, image: trainer:1}]}
