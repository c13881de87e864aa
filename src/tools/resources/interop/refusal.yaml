apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: $LANE}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $LANE}}
    # A PodTemplate shows when the policy has taken effect.
    resourceRules: [{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE], resources: [$RESOURCE, podtemplates]}]
  validations: [{expression: 'false', message: $MESSAGE}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: $LANE}
spec: {policyName: $LANE, validationActions: [Deny]}
