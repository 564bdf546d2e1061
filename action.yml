name: tfguard
description: Explain and block needless replacements in saved Terraform or OpenTofu plans
branding:
  icon: shield
  color: purple

inputs:
  plan:
    description: Plan files or their JSON, one path or glob pattern a line, from working-directory
    default: ""
  reports:
    description: In place of plan, the JSON reports of other jobs, or folders of them, one a line. They become one report.
    default: ""
  base:
    description: The commit whose protect blocks still hold, and against which loosened settings are listed
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  fetch-history:
    description: Fetch the history that a shallow checkout lacks, so that a finding can name the commit behind it
    default: "true"
  working-directory:
    description: The stack's folder. With many plans, each is judged with the stack that it lies in.
    default: .
  workspace:
    description: The plans' workspace, for settings that are limited by `workspaces`, and for the patch
    default: ""
  comment:
    description: Keep one comment with the report on the pull request. Needs the permission `pull-requests write`.
    default: "true"
  name:
    description: Tells this use's comment and artifact from those of other uses in the workflow
    default: tfguard
  patch:
    description: When a patch may cure a blocked plan, run `tfguard fix` and upload the result. Needs the stack's init and credentials.
    default: "true"
  plan-flags:
    description: The flags that the plans were made with, for `tfguard fix`, quoted as in a shell
    default: ""
  fail-on-block:
    description: Fail the step when a plan is blocked. A plan that cannot be judged always fails it.
    default: "true"
  github-token:
    description: The token for the comment
    default: ${{ github.token }}

outputs:
  blocked:
    description: '"false" when every plan passes, otherwise "true"'
    value: ${{ steps.check.outputs.blocked }}
  reports:
    description: A folder with report.json, report.md and report.sarif
    value: ${{ steps.check.outputs.reports }}
  patches:
    description: A folder with the verified patches, if there are any
    value: ${{ steps.check.outputs.patches }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - name: Install tfguard
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/tfguard-venv"
        "$RUNNER_TEMP/tfguard-venv/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    # Inputs reach the script only as variables, so that no path or flag can become shell code.
    - id: check
      name: Check the plans
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FETCH_HISTORY: ${{ inputs.fetch-history }}
        INPUT_WORKSPACE: ${{ inputs.workspace }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_PATCH: ${{ inputs.patch }}
        INPUT_PLAN_FLAGS: ${{ inputs.plan-flags }}
        INPUT_FAIL_ON_BLOCK: ${{ inputs.fail-on-block }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
      run: |
        "$RUNNER_TEMP/tfguard-venv/bin/python" "$GITHUB_ACTION_PATH/action/run.py"

    - name: Upload the patch
      if: ${{ !cancelled() && steps.check.outputs.upload == 'true' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}-patch
        path: ${{ steps.check.outputs.patches }}
        overwrite: true
