apiVersion: v1
kind: Pod
metadata:
  name: debug
spec: {containers: [{name: shell, image: busybox:1}]}
