# Written by 'make manifests' from kubernetes/chart. Edit the chart, not this file.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: podmuster
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
data:
  settings.yaml: |
    server:
      namespace: podmuster-system
