apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: solve}
spec:
  plugins: {mpi: []}
  tasks:
    - name: launcher
      replicas: 1
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: solver:1}]
