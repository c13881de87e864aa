apiVersion: v1
kind: Pod
metadata:
  name: debug
  labels: {leaderworkerset.sigs.k8s.io/name: serve}
spec: {containers: [{name: shell, image: busybox:1}]}
