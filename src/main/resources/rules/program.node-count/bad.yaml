apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completionMode: Indexed
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      subdomain: train
      containers:
        - name: main
          image: trainer:1
          command: [torchrun, --nnodes=4, --rdzv-endpoint=train-0.train, train.py]
