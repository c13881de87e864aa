apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: w}
spec:
  type: Python
  image: app
  sparkConf: {spark.executor.memory: 10g}
  nodeSelector: {kubernetes.io/os: linux}
  driver: {cores: 1, coreLimit: 1200m, memory: 512m, labels: {team: a}}
  executor: {instances: 3, cores: 2, gpu: {name: nvidia.com/gpu, quantity: 1}}
