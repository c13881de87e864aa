{{- $settings := mergeOverwrite (deepCopy .Values.settings) (dict "server" (dict "namespace" .Release.Namespace)) }}
{{- if eq .Values.profile "observe" }}
{{- $_ := mergeOverwrite $settings (dict "policy" (dict "warnOnly" true)) }}
{{- $_ := set $settings.server "releasePods" (not (empty .Values.enforcedNamespaces)) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
data:
  settings.yaml: |
    {{- toYaml $settings | nindent 4 }}
