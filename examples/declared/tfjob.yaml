apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: train
spec:
  tfReplicaSpecs:
    Chief:
      template:
        metadata:
          labels:
            podmuster.io/gang: workload
        spec:
          schedulerName: volcano
          containers:
            - name: tensorflow
              image: registry.example.org/train:1
    Worker:
      replicas: 3
      template:
        metadata:
          labels:
            podmuster.io/gang: workload
        spec:
          schedulerName: volcano
          containers:
            - name: tensorflow
              image: registry.example.org/train:1
