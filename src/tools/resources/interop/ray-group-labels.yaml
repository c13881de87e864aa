apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: $NAME}
spec:
  headGroupSpec: {template: $POD(0)}
  workerGroupSpecs:
    - {groupName: gpu, replicas: $UNITS, labels: {podmuster.io/gang: workload}, template: $POD($UNIT)}
