# For a repository of manifests: copy to .pre-commit-config.yaml, and name Podmuster's repository and release.
# It needs podmuster on the PATH. The hook podmuster-source builds it instead.
repos:
  - repo: https://git.example.org/podmuster
    rev: v0.1.0
    hooks:
      - id: podmuster
        args: [manifests/]
