# minimums: 2
apiVersion: ray.io/v1
kind: RayCronJob
metadata: {name: w}
spec:
  schedule: '0 3 * * *'
  jobTemplate:
    entrypoint: python train.py
    rayClusterSpec:
      headGroupSpec:
        template:
          metadata: {labels: {podmuster.io/gang: workload}}
          spec: {schedulerName: volcano, containers: [{name: ray, image: app}]}
      workerGroupSpecs:
        - groupName: gpu
          replicas: 1
          template:
            metadata: {labels: {podmuster.io/gang: workload}}
            spec: {schedulerName: volcano, containers: [{name: ray, image: app}]}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: w-29453760, ownerReferences: [{kind: RayCronJob, name: w}]}
spec:
  entrypoint: python train.py
  rayClusterSpec:
    headGroupSpec:
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: ray, image: app}]}
    workerGroupSpecs:
      - groupName: gpu
        replicas: 1
        template:
          metadata: {labels: {podmuster.io/gang: workload}}
          spec: {schedulerName: volcano, containers: [{name: ray, image: app}]}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: w-29453760-x7k2p, ownerReferences: [{kind: RayJob, name: w-29453760}]}
spec:
  headGroupSpec:
    template:
      metadata: {labels: {podmuster.io/gang: workload}}
      spec: {schedulerName: volcano, containers: [{name: ray, image: app}]}
  workerGroupSpecs:
    - groupName: gpu
      replicas: 1
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: ray, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-head
  labels: {podmuster.io/gang: workload, ray.io/node-type: head}
  ownerReferences: [{kind: RayCluster, name: w-29453760-x7k2p}]
spec: {schedulerName: volcano, containers: [{name: ray, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker
  labels: {podmuster.io/gang: workload, ray.io/node-type: worker, ray.io/group: gpu}
  ownerReferences: [{kind: RayCluster, name: w-29453760-x7k2p}]
spec: {schedulerName: volcano, containers: [{name: ray, image: app}]}
