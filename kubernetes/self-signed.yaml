# Written by 'make manifests' from kubernetes/chart. Edit the chart, not this file.
---
# To write and repair caBundle.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster-certificates
  labels:
    app.kubernetes.io/name: podmuster
rules:
  - verbs: [get, patch]
    apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [podmuster]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podmuster-certificates
  labels:
    app.kubernetes.io/name: podmuster
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: podmuster-certificates}
subjects:
  - {kind: ServiceAccount, name: podmuster, namespace: podmuster-system}
---
# To keep the CA. RBAC cannot limit create by name.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: podmuster-certificates
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
rules:
  - {verbs: [create], apiGroups: [""], resources: [secrets]}
  - {verbs: [get, update], apiGroups: [""], resources: [secrets], resourceNames: [podmuster-ca]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: podmuster-certificates
  namespace: "podmuster-system"
  labels:
    app.kubernetes.io/name: podmuster
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: podmuster-certificates}
subjects:
  - {kind: ServiceAccount, name: podmuster, namespace: podmuster-system}
---
# Without this, the right above could send any request to any address, or patch any object.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: podmuster-certificates
  labels:
    app.kubernetes.io/name: podmuster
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
      expression: request.userInfo.username == 'system:serviceaccount:podmuster-system:podmuster'
  validations:
    - message: Podmuster may change only caBundle
      reason: Forbidden
      expression: |-
        object.metadata.?labels == oldObject.metadata.?labels &&
        object.metadata.?annotations == oldObject.metadata.?annotations &&
        object.metadata.?finalizers == oldObject.metadata.?finalizers &&
        object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences &&
        object.?webhooks.orValue([]).size() == oldObject.?webhooks.orValue([]).size() &&
        object.?webhooks.orValue([]).all(now, oldObject.webhooks.exists(was,
          dyn(now).?rules == dyn(was).?rules &&
          dyn(now).?namespaceSelector == dyn(was).?namespaceSelector &&
          dyn(now).?objectSelector == dyn(was).?objectSelector &&
          dyn(now).?matchConditions == dyn(was).?matchConditions &&
          dyn(now).?matchPolicy == dyn(was).?matchPolicy &&
          dyn(now).?failurePolicy == dyn(was).?failurePolicy &&
          dyn(now).?sideEffects == dyn(was).?sideEffects &&
          dyn(now).?timeoutSeconds == dyn(was).?timeoutSeconds &&
          dyn(now).?admissionReviewVersions == dyn(was).?admissionReviewVersions &&
          dyn(now).?reinvocationPolicy == dyn(was).?reinvocationPolicy &&
          dyn(now).?clientConfig.?service == dyn(was).?clientConfig.?service &&
          dyn(now).?clientConfig.?url == dyn(was).?clientConfig.?url &&
          now.name == was.name))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: podmuster-certificates
  labels:
    app.kubernetes.io/name: podmuster
spec:
  policyName: podmuster-certificates
  validationActions: [Deny]
