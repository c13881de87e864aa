apiVersion: v1
kind: Namespace
metadata:
  name: podmuster-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
