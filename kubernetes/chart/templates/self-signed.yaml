{{- if eq .Values.certificates.mode "selfSigned" }}
# To keep the CA. RBAC cannot limit create by name.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "podmuster.metadata" (list . "podmuster-certificates") | nindent 2 }}
rules:
  - {verbs: [create], apiGroups: [""], resources: [secrets]}
  - {verbs: [get, update], apiGroups: [""], resources: [secrets], resourceNames: [podmuster-ca]}
{{ include "podmuster.binding" (list . "Role" "podmuster-certificates" .Release.Namespace) }}
---
# To write and repair caBundle.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster-certificates
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
rules:
  - verbs: [get, patch]
    apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [podmuster]
{{ include "podmuster.binding" (list . "ClusterRole" "podmuster-certificates" "") }}
{{- if .Values.confinement.enabled }}
---
# Without this, the right above could send any request to any address, or patch any object.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: podmuster-certificates
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - operations: [UPDATE]
        apiGroups: [admissionregistration.k8s.io]
        apiVersions: [v1]
        resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  matchConditions:
    - name: by-podmuster
      expression: request.userInfo.username == '{{ include "podmuster.user" . }}'
  validations:
    - message: Podmuster may change only caBundle
      reason: Forbidden
      expression: |-
        {{- range list "labels" "annotations" "finalizers" "ownerReferences" }}
        object.metadata.?{{ . }} == oldObject.metadata.?{{ . }} &&
        {{- end }}
        object.?webhooks.orValue([]).size() == oldObject.?webhooks.orValue([]).size() &&
        object.?webhooks.orValue([]).all(now, oldObject.webhooks.exists(was,
          {{- range list "rules" "namespaceSelector" "objectSelector" "matchConditions" "matchPolicy" "failurePolicy" "sideEffects" "timeoutSeconds" "admissionReviewVersions" "reinvocationPolicy" "clientConfig.?service" "clientConfig.?url" }}
          dyn(now).?{{ . }} == dyn(was).?{{ . }} &&
          {{- end }}
          now.name == was.name))
{{ include "podmuster.policyBinding" "podmuster-certificates" }}
{{- end }}
{{- end }}
