apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          template:
            spec:
              containers:
                - {name: server, image: server:1}
    - name: workers
      template:
        spec:
          template:
            spec:
              containers:
                - {name: server, image: server:1}
