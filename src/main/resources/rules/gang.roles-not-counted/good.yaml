apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: tune}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template: &pod
      metadata: {labels: {podmuster.io/gang: workload}}
      spec: {schedulerName: scheduler-plugins-scheduler, containers: [{name: ray, image: ray}]}
  workerGroupSpecs:
    - {groupName: gpu, replicas: 2, minReplicas: 2, maxReplicas: 8, template: *pod}
