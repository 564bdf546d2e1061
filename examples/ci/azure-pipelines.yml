# azure-pipelines.yml, for an agent that has terraform or tofu. Issues and the summary appear with no further set-up.
trigger: [main]

pool:
  vmImage: ubuntu-latest

steps:
  - checkout: self
    fetchDepth: "0" # The whole history, so that a finding can name the commit behind it.

  - task: UsePythonVersion@0
    inputs:
      versionSpec: "3.11"

  - script: pip install git+https://github.com/OWNER/tfguard
    displayName: Install tfguard

  - script: tfguard init -input=false && tfguard plan -input=false -out=tfplan
    displayName: Plan
    workingDirectory: infra
    env:
      TFGUARD_MODE: strict
      # A pull request is built as a merge commit, whose first parent is the target branch.
      ${{ if eq(variables['Build.Reason'], 'PullRequest') }}:
        TFGUARD_BASE: HEAD^1

  - script: tfguard apply -input=false tfplan
    displayName: Apply
    workingDirectory: infra
    condition: and(succeeded(), eq(variables['Build.SourceBranch'], 'refs/heads/main'))
