# For a repository of manifests: copy to .pre-commit-config.yaml. It needs podmuster on the PATH.
repos:
  - repo: local
    hooks:
      - id: podmuster
        name: podmuster check
        language: system
        # The whole folder, so that a workload is judged together with its runtime, claims and queue.
        entry: podmuster check manifests/
        pass_filenames: false
        files: ^manifests/
