{{- $kinds := include "podmuster.kinds" . | fromJson -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
---
# What rules and owner chains read, and the Events that explain a wait.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
rules:
  {{- range $kinds.read }}
  - {verbs: [get, list, watch], {{ include "podmuster.rule" . }}}
  {{- end }}
  - {verbs: [create], apiGroups: [""], resources: [events]}
  {{- if include "podmuster.offloads" . }}
  # To check who asks for an offloaded pod's logs.
  - {verbs: [create], apiGroups: [authentication.k8s.io], resources: [tokenreviews]}
  - {verbs: [create], apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews]}
  {{- end }}
{{ include "podmuster.binding" (list . "ClusterRole" "podmuster" "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
# RBAC cannot limit create by name.
rules:
  - {verbs: [create], apiGroups: [coordination.k8s.io], resources: [leases]}
  - {verbs: [get, update], apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [podmuster]}
  {{- if include "podmuster.offloads" . }}
  # The record of each offloaded group.
  - {verbs: [get, list, create, update, delete], apiGroups: [""], resources: [configmaps]}
  {{- end }}
{{ include "podmuster.binding" (list . "Role" "podmuster" .Release.Namespace) }}
---
# The off switch: while this role is bound to the service account podmuster-off, the API server calls no webhook
# but those for offloaded pods. It grants nothing real.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster-off
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
rules:
  - {verbs: [use], apiGroups: [podmuster.io], resources: [switches]}
{{- if include "podmuster.enforcesAnywhere" . }}
---
# To make PodGroups and lift the gate.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster-gangs
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
rules:
  - {verbs: [patch], apiGroups: [""], resources: [pods]}
  {{- range .Values.providers }}
  {{- range get $kinds.written . }}
  - {verbs: [create, patch, delete], {{ include "podmuster.rule" . }}}
  {{- end }}
  {{- end }}
{{- $enforced := ternary (list "") .Values.enforcedNamespaces (eq .Values.profile "enforce") }}
{{- range $enforced }}
{{ include "podmuster.binding" (list $ "ClusterRole" "podmuster-gangs" .) }}
{{- end }}
{{- if .Values.readRuntimeSnapshots }}
---
# Trainer keeps each TrainJob's runtime in a ConfigMap, and RBAC cannot match names by suffix.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster-runtime-snapshots
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
rules:
  - {verbs: [get], apiGroups: [""], resources: [configmaps]}
{{- range $enforced }}
{{ include "podmuster.binding" (list $ "ClusterRole" "podmuster-runtime-snapshots" .) }}
{{- end }}
{{- end }}
{{- end }}
{{- if include "podmuster.offloads" . }}
---
# To send a pod's files along and mirror its status. Bound only where an endpoint lists the namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster-offload
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
rules:
  - {verbs: [patch], apiGroups: [""], resources: [pods, pods/status]}
  - {verbs: [get], apiGroups: [""], resources: [configmaps, secrets]}
{{- $namespaces := list }}
{{- range .Values.settings.offload.endpoints }}
{{- $namespaces = concat $namespaces (.namespaces | default list) }}
{{- end }}
{{- range uniq $namespaces }}
{{- if or (eq $.Values.profile "enforce") (has . $.Values.enforcedNamespaces) }}
{{ include "podmuster.binding" (list $ "ClusterRole" "podmuster-offload" .) }}
{{- end }}
{{- end }}
{{- end }}
