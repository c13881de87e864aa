apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: render}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: head, image: ray:2}]}}
  workerGroupSpecs:
    - groupName: gpu-large
      replicas: 2
      minReplicas: 2
      maxReplicas: 2
      template: {spec: {containers: [{name: worker, image: ray:2}]}}
