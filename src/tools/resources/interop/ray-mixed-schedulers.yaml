apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: $NAME}
spec:
  headGroupSpec:
    template:
      metadata: {labels: {example.com/workload: $NAME, podmuster.io/gang: $LEVEL}}
      spec:
        nodeSelector: {pool: $LANE}
        containers: [{name: node, image: example.com/app:1, resources: {requests: {cpu: 100m}}}]
  workerGroupSpecs:
    - {groupName: gpu, replicas: $UNITS, template: $POD($UNIT)}
