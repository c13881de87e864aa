apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: $NAME}
spec:
  replicatedJobs:
    - {name: large, template: {spec: {parallelism: 2, completions: 2, template: $TASK(8)}}}
    - {name: small, template: {spec: {parallelism: 2, completions: 2, template: $TASK(5)}}}
