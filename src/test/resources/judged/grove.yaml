apiVersion: grove.io/v1alpha1
kind: PodCliqueSet
metadata: {name: w}
spec:
  replicas: 2
  template:
    cliques:
      - name: router
        spec: {podSpec: {schedulerName: kai-scheduler, containers: [{name: main, image: app}]}}
      - name: gpu-worker
        labels: {team: a}
        spec:
          replicas: 4
          minAvailable: 3
          podSpec: {schedulerName: kai-scheduler, containers: [{name: main, image: app}]}
    podCliqueScalingGroups:
      - {name: model, cliqueNames: [gpu-worker], replicas: 3, minAvailable: 2}
