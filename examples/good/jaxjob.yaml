# One PodGroup with a minimum of 2. Roles by rank: worker, worker.
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata: {name: shard}
spec:
  jaxReplicaSpecs:
    Worker:
      replicas: 2
      template:
        metadata:
          labels: {podmuster.io/gang: workload}
        spec:
          schedulerName: volcano
          containers:
            - name: jax
              image: python:3.12
              command: [printenv, PROCESS_ID]
              resources: {requests: {cpu: 1}}
