# Volcano makes the PodGroup. Its minimum of 2 leaves out the task that is created later.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: solve}
spec:
  plugins: {svc: []}
  tasks:
    - name: worker
      replicas: 2
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: "busybox:1.37", command: [sleep, "60"]}]
    - name: report
      replicas: 1
      minAvailable: 0
      dependsOn: {name: [worker]}
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: "busybox:1.37", command: [cat, /etc/volcano/worker.host]}]
