apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: tune}
spec:
  rayVersion: 2.52.0
  authOptions: {mode: token}
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: ray:1}]}
