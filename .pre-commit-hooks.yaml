# The whole repository in one run, so that a workload is judged together with its runtime, claims and queue.
- id: podmuster
  name: podmuster check
  description: Judges Kubernetes workloads with the podmuster on the PATH.
  language: system
  entry: podmuster check
  args: [.]
  pass_filenames: false
  files: (\.ya?ml|\.json|\.podmusterignore)$
- id: podmuster-source
  name: podmuster check
  description: The same, but it builds Podmuster on first use, which needs a JDK and Maven.
  language: script
  entry: bin/podmuster check
  args: [.]
  pass_filenames: false
  files: (\.ya?ml|\.json|\.podmusterignore)$
