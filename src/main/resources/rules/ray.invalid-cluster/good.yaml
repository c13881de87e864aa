apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: tune}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: ray:1}]}
  workerGroupSpecs:
  - groupName: gpu
    minReplicas: 2
    maxReplicas: 4
    template:
      spec: {containers: [{name: ray, image: ray:1}]}
