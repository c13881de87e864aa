{{- define "podmuster.labels" -}}
app.kubernetes.io/name: podmuster
{{- end }}

{{- define "podmuster.user" -}}
system:serviceaccount:{{ .Release.Namespace }}:podmuster
{{- end }}

{{/* The next three are "true" or empty. */}}
{{- define "podmuster.enforcesAnywhere" -}}
{{ if or (eq .Values.profile "enforce") .Values.enforcedNamespaces }}true{{ end }}
{{- end }}

{{- define "podmuster.standsInForLws" -}}
{{ if dig "lws" "standIn" (not (empty .Values.settings.lws)) .Values.settings }}true{{ end }}
{{- end }}

{{- define "podmuster.offloads" -}}
{{ if and (include "podmuster.enforcesAnywhere" .) (dig "offload" "endpoints" dict .Values.settings) }}true{{ end }}
{{- end }}

{{/* As JSON: what kinds.yaml says of the built-in kinds, and the same for those in settings.kinds. */}}
{{- define "podmuster.kinds" -}}
{{- $kinds := .Files.Get "kinds.yaml" | fromYaml }}
{{- range $index, $declared := dig "kinds" list .Values.settings }}
{{- range list "group" "version" "plural" }}
{{- if not (regexMatch "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$" (get $declared . | toString)) }}
{{- fail (printf "settings.kinds[%d].%s must be a lower-case name" $index .) }}
{{- end }}
{{- end }}
{{- if not (contains "." $declared.group) }}
{{- fail (printf "settings.kinds[%d].group must be the API group of a custom resource, such as kubeflow.org" $index) }}
{{- end }}
{{- $right := dict "apiGroups" (list $declared.group) "resources" (list $declared.plural) }}
{{- $_ := set $kinds "read" (append $kinds.read $right) }}
{{- $_ := set $kinds "validated" (append $kinds.validated (merge (dict "apiVersions" (list $declared.version)) $right)) }}
{{- end }}
{{- toJson $kinds }}
{{- end }}

{{/* The rest of a webhook rule or a right, from an entry of podmuster.kinds. */}}
{{- define "podmuster.rule" -}}
apiGroups: {{ toJson .apiGroups }}, {{ with .apiVersions }}apiVersions: {{ toJson . }}, {{ end }}resources: {{ toJson .resources }}{{ with .resourceNames }}, resourceNames: {{ toJson . }}{{ end }}
{{- end }}

{{/* A binding of a role to Podmuster: (list $ role-kind role-name namespace), cluster-wide without a namespace. */}}
{{- define "podmuster.binding" -}}
{{- $namespace := index . 3 -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if not $namespace }}Cluster{{ end }}RoleBinding
metadata:
  name: {{ index . 2 }}
  {{- with $namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ index . 1 }}, name: {{ index . 2 }}}
subjects:
  - {kind: ServiceAccount, name: podmuster, namespace: {{ (first .).Release.Namespace }}}
{{- end }}

{{/* Of an object in Podmuster's namespace: (list $ name). */}}
{{- define "podmuster.metadata" -}}
name: {{ last . }}
namespace: {{ (first .).Release.Namespace }}
labels:
  {{- include "podmuster.labels" . | nindent 2 }}
{{- end }}

{{- define "podmuster.policyBinding" -}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ . }}
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
spec:
  policyName: {{ . }}
  validationActions: [Deny]
{{- end }}

{{/* As JSON. The value and the setting of that name mean the same. */}}
{{- define "podmuster.excludedNamespaces" -}}
{{ concat .Values.excludedNamespaces (dig "server" "excludedNamespaces" list .Values.settings) | uniq | default list | toJson }}
{{- end }}

{{/* The settings file: the given settings, and what the profile adds. */}}
{{- define "podmuster.settings" -}}
{{- $settings := mergeOverwrite (deepCopy .Values.settings) (dict "server" (dict "namespace" .Release.Namespace)) }}
{{- with include "podmuster.excludedNamespaces" . | fromJsonArray }}
{{- $_ := set $settings.server "excludedNamespaces" . }}
{{- end }}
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
{{- toYaml $settings }}
{{- end }}
