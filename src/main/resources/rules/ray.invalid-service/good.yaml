apiVersion: ray.io/v1
kind: RayService
metadata: {name: tune}
spec:
  upgradeStrategy: {type: NewCluster}
  rayClusterConfig:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: ray:1}]}
