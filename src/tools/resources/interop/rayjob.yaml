apiVersion: ray.io/v1
kind: RayJob
metadata: {name: $NAME}
spec:
  entrypoint: python train.py
  suspend: $SUSPEND
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec: {template: $POD(0)}
    workerGroupSpecs:
      - {groupName: gpu, replicas: $UNITS, maxReplicas: 9, template: $POD($UNIT)}
