# One PodGroup with a minimum of 3. Roles by rank: master, worker, worker.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: fit}
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        metadata:
          labels: {podmuster.io/gang: workload}
        spec:
          schedulerName: volcano
          containers:
            - name: pytorch
              image: pytorch/pytorch:2.7.1-cuda12.8-cudnn9-runtime
              command: [torchrun, --no-python, printenv, RANK]
              resources: {requests: {cpu: 1}}
    Worker:
      replicas: 2
      template:
        metadata:
          labels: {podmuster.io/gang: workload}
        spec:
          schedulerName: volcano
          containers:
            - name: pytorch
              image: pytorch/pytorch:2.7.1-cuda12.8-cudnn9-runtime
              command: [torchrun, --no-python, printenv, RANK]
              resources: {requests: {cpu: 1}}
