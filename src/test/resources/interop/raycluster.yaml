apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: $NAME, labels: $LABELS}
spec:
  suspend: $SUSPEND
  upgradeStrategy: {type: Recreate}
  headGroupSpec: {template: $POD(0)}
  workerGroupSpecs:
    - {groupName: gpu, replicas: $UNITS, maxReplicas: 9, template: $POD($UNIT)}
