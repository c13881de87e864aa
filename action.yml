name: Podmuster
description: Judges the Kubernetes workloads of a repository, and annotates their lines.
inputs:
  paths:
    description: Files and folders, one to a line.
    default: .
  args:
    description: More options of "podmuster check", separated by white space.
    default: ""
  sarif:
    description: A file to write SARIF to, in place of annotations.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v5
      with:
        distribution: temurin
        java-version: "17"
    # Through variables, so that no input is read as shell code.
    - shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
