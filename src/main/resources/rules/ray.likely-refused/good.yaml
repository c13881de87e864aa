apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: tune}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: ray:1}]}
  workerGroupSpecs:
  - groupName: gpu
    replicas: 4
    template:
      spec:
        initContainers: [{name: wait-for-head, image: ray:1}]
        containers: [{name: ray, image: ray:1}]
