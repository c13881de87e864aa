apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: $NAME}
spec:
  enableInTreeAutoscaling: $AUTOSCALING
  headGroupSpec: {template: $POD($HEAD)}
  workerGroupSpecs: [$GROUPS]
