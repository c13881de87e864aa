{{- $settings := mergeOverwrite (deepCopy .Values.settings) (dict "server" (dict "namespace" .Release.Namespace)) }}
{{- if eq .Values.profile "enforce" }}
{{- if .Values.enforcedNamespaces }}
{{- fail "enforcedNamespaces needs profile: observe; the enforce profile enforces in every namespace" }}
{{- end }}
{{- else if .Values.enforcedNamespaces }}
{{- $observed := dict "except" .Values.enforcedNamespaces "warnOnly" true }}
{{- $_ := mergeOverwrite $settings (dict "policy" (dict "namespaces" (append (dig "policy" "namespaces" list $settings) $observed))) }}
{{- else }}
{{- $_ := mergeOverwrite $settings (dict "policy" (dict "warnOnly" true) "server" (dict "releasePods" false)) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
data:
  settings.yaml: |
    {{- toYaml $settings | nindent 4 }}
