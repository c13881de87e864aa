{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "podmuster.labels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: webhook}]
      from: {{ toJson .Values.networkPolicy.webhookFrom }}
    - ports: [{port: management}]
      from: {{ toJson .Values.networkPolicy.metricsFrom }}
{{- end }}
