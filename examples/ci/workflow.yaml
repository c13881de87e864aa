# For a repository of manifests: copy to .github/workflows/, and set the repository variables
# PODMUSTER_REPOSITORY (owner/name) and PODMUSTER_REF (a tag or commit).
name: Podmuster

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.PODMUSTER_REPOSITORY }}
          ref: ${{ vars.PODMUSTER_REF }}
          path: .podmuster
      - uses: ./.podmuster
        with:
          sarif: podmuster.sarif
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: podmuster.sarif
