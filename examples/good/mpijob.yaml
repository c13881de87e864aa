# One PodGroup with a minimum of 3. Roles by rank: launcher, worker, worker.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: solve}
spec:
  runPolicy: {cleanPodPolicy: Running}
  sshAuthMountPath: /home/mpiuser/.ssh
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata:
          labels: {podmuster.io/gang: workload}
        spec:
          schedulerName: volcano
          containers:
            - name: launcher
              image: mpioperator/mpi-pi:openmpi
              command: [mpirun, -n, "2", hostname]
              securityContext: {runAsUser: 1000}
              resources: {requests: {cpu: 100m}}
    Worker:
      replicas: 2
      template:
        metadata:
          labels: {podmuster.io/gang: workload}
        spec:
          schedulerName: volcano
          containers:
            - name: worker
              image: mpioperator/mpi-pi:openmpi
              command: [/usr/sbin/sshd, -De, -f, /home/mpiuser/.sshd_config]
              securityContext: {runAsUser: 1000}
              resources: {requests: {cpu: 100m}}
