{{- $settings := mergeOverwrite (deepCopy .Values.settings) (dict "server" (dict "namespace" .Release.Namespace)) }}
{{- if eq .Values.profile "observe" }}
{{- $_ := mergeOverwrite $settings (dict "policy" (dict "warnOnly" true)) }}
{{- $_ := set $settings.server "releasePods" (not (empty .Values.enforcedNamespaces)) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: podmuster
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
data:
  settings.yaml: |
    {{- toYaml $settings | nindent 4 }}
