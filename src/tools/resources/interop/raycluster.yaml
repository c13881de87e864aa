apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: $NAME, labels: $LABELS}
spec:
  suspend: $SUSPEND
  upgradeStrategy: {type: Recreate}
  headGroupSpec: {rayStartParams: {}, template: $POD(0)}
  workerGroupSpecs:
    - {groupName: gpu, replicas: $UNITS, maxReplicas: 9, rayStartParams: {}, template: $POD($UNIT)}
