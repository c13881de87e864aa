apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
    - name: fetch
      template:
        spec:
          template:
            spec:
              containers:
                - {name: server, image: server:1}
    - name: workers
      dependsOn: [{name: fetcher, status: Complete}]
      template:
        spec:
          template:
            spec:
              containers:
                - {name: server, image: server:1}
