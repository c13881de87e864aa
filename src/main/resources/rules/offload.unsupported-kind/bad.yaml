apiVersion: apps/v1
kind: Deployment
metadata: {name: train}
spec:
  replicas: 4
  selector: {matchLabels: {app: train}}
  template:
    metadata: {labels: {app: train, podmuster.io/offload: hpc}}
    spec: {containers: [{name: train, image: train:1}]}
