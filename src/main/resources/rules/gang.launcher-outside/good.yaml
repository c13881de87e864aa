apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: train}
spec:
  runLauncherAsWorker: true
  mpiReplicaSpecs:
    Launcher:
      template: &host
        metadata: {labels: {podmuster.io/gang: workload}}
        spec:
          schedulerName: volcano
          containers: [{name: main, image: trainer, resources: {limits: {nvidia.com/gpu: 8}}}]
    Worker: {replicas: 3, template: *host}
