{{- if include "podmuster.enforcesAnywhere" . }}
{{- $policy := .Values.webhooks.failurePolicy }}
{{- $standIn := include "podmuster.standsInForLws" . }}
{{- $lwsPolicy := $policy.lws | default (ternary "Ignore" "Fail" (empty $standIn)) }}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "podmuster.webhookMetadata" . | nindent 2 }}
webhooks:
  # A member that is created without its group cannot be mended afterwards.
  - name: gang-pods.podmuster.io
    rules:
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    objectSelector:
      matchExpressions:
        - {key: podmuster.io/gang, operator: Exists}
        - {key: podmuster.io/gang, operator: NotIn, values: [none]}
        - {key: podmuster.io/offload, operator: DoesNotExist}
    {{- include "podmuster.unlessSwitchedOff" . | nindent 4 }}
    {{- include "podmuster.webhook" (dict "root" . "path" "mutate" "policy" $policy.gangPods) | nindent 4 }}

  # Without its gate such a pod would run in this cluster, so the off switch spares this entry.
  - name: offload-pods.podmuster.io
    rules:
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    objectSelector:
      matchExpressions:
        - {key: podmuster.io/offload, operator: Exists}
    {{- include "podmuster.webhook" (dict "root" . "path" "mutate" "policy" $policy.gangPods) | nindent 4 }}

  - name: lws-pods.podmuster.io
    rules:
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    objectSelector:
      matchExpressions:
        - {key: leaderworkerset.sigs.k8s.io/name, operator: Exists}
        - {key: podmuster.io/gang, operator: NotIn, values: [workload, replica, role, existing]}
        - {key: podmuster.io/offload, operator: DoesNotExist}
    {{- include "podmuster.unlessSwitchedOff" . | nindent 4 }}
    {{- include "podmuster.webhook" (dict "root" . "path" "mutate" "policy" $lwsPolicy) | nindent 4 }}
  {{- if $standIn }}

  - name: lws-defaults.podmuster.io
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: [leaderworkerset.x-k8s.io], apiVersions: [v1], resources: [leaderworkersets]}
    matchConditions:
      - name: changed
        expression: |-
          {{- include "podmuster.changed" . | nindent 10 }}
          && {{ include "podmuster.switchedOn" . }}
    {{- include "podmuster.webhook" (dict "root" . "path" "mutate" "policy" $lwsPolicy) | nindent 4 }}
  {{- end }}

  {{- $byDefault := (include "podmuster.kinds" . | fromJson).gangedByDefault }}

  # While Podmuster is down, such a workload is admitted as it was written.
  - name: default-gang.podmuster.io
    rules:
      {{- range $byDefault }}
      - {operations: [CREATE], {{ include "podmuster.rule" . }}}
      {{- end }}
    {{- include "podmuster.unlessSwitchedOff" . | nindent 4 }}
    {{- include "podmuster.webhook" (dict "root" . "path" "mutate" "policy" $policy.defaults "byDefault" true) | nindent 4 }}

  # Puts back the labels that an update drops; the selector also matches the old object. It fails open, or Kueue could not suspend the workload in an outage.
  - name: default-gang-updates.podmuster.io
    rules:
      {{- range $byDefault }}
      - {operations: [UPDATE], {{ include "podmuster.rule" . }}}
      {{- end }}
    objectSelector:
      matchExpressions:
        - {key: podmuster.io/default-gang, operator: Exists}
    matchConditions:
      - name: changed
        expression: |-
          (object.?spec != oldObject.?spec || object.metadata.?labels != oldObject.metadata.?labels)
          && {{ include "podmuster.switchedOn" . }}
    {{- include "podmuster.webhook" (dict "root" . "path" "mutate" "policy" $policy.defaults) | nindent 4 }}

  - name: defaults.podmuster.io
    rules:
      {{- range (include "podmuster.kinds" . | fromJson).defaulted }}
      - {operations: [CREATE], {{ include "podmuster.rule" . }}}
      {{- end }}
    matchConditions:
      - name: changed
        expression: |-
          {{- include "podmuster.changed" . | nindent 10 }}
          && {{ include "podmuster.switchedOn" . }}
    {{- include "podmuster.webhook" (dict "root" . "path" "mutate" "policy" $policy.defaults) | nindent 4 }}
{{- end }}
