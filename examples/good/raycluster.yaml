# One PodGroup with a minimum of 3. Roles by rank: head, cpu, cpu.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: analytics}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      metadata:
        labels: {podmuster.io/gang: workload}
      spec:
        schedulerName: volcano
        containers:
          - name: ray
            image: rayproject/ray:2.52.0
            resources: {limits: {cpu: 1, memory: 4Gi}}
  workerGroupSpecs:
    - groupName: cpu
      replicas: 2
      rayStartParams: {}
      template:
        metadata:
          labels: {podmuster.io/gang: workload}
        spec:
          schedulerName: volcano
          containers:
            - name: ray
              image: rayproject/ray:2.52.0
              resources: {limits: {cpu: 1, memory: 4Gi}}
