apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: w}
spec:
  components:
    - template: {apiVersion: v1, kind: ServiceAccount, metadata: {name: runner}}
    - template:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: inner}
        spec:
          parallelism: 2
          template: {spec: {restartPolicy: Never, serviceAccountName: runner, containers: [{name: main, image: app}]}}
