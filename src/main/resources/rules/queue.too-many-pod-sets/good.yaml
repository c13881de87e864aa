apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: shards
  labels: {kueue.x-k8s.io/queue-name: training}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray, image: ray:1}]}}
  workerGroupSpecs:
    - {groupName: shards, replicas: 18, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
