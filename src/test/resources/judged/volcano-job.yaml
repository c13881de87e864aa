apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: w}
spec:
  plugins: {mpi: []}
  tasks:
    - name: master
      replicas: 1
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}
    - name: worker
      replicas: 4
      template: {spec: {containers: [{name: main, image: app, resources: {limits: {nvidia.com/gpu: 8}}}]}}
