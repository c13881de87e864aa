apiVersion: v1
kind: Pod
metadata: {name: serve}
spec:
  containers:
    - name: main
      image: server:1
      command: [vllm, serve, /models/large, --tensor-parallel-size=8]
      resources: {limits: {nvidia.com/gpu: 8}}
