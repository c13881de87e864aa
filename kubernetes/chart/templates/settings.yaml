apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
data:
  settings.yaml: |
    {{- include "podmuster.settings" . | nindent 4 }}
