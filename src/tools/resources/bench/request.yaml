userInfo:
  username: system:serviceaccount:kube-system:statefulset-controller
  uid: 0b6f3c52-6f0e-4d5a-9f57-2c1d8e4a7b90
  groups: [system:serviceaccounts, system:serviceaccounts:kube-system, system:authenticated]
options: {kind: CreateOptions, apiVersion: meta.k8s.io/v1}
