gangFlags: {kuberay: volcano}
