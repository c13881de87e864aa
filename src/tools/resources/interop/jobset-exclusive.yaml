apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: $NAME
  annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: example.com/zone}
spec:
  replicatedJobs:
    - {name: node, replicas: 2, template: {spec: {parallelism: 2, completions: 2, template: $TASK(8)}}}
