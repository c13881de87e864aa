apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: tune}
spec:
  tlsOptions: {enabled: true}
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: ray:1}]}
