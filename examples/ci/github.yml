# .github/workflows/plan.yml
name: plan
on: [pull_request, merge_group]

permissions:
  contents: read
  pull-requests: write

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: hashicorp/setup-terraform@v3
      - working-directory: infra
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
      - uses: OWNER/tfguard@main
        with:
          working-directory: infra
          plan: tfplan
