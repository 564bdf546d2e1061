# .github/workflows/plan.yml, for many stacks and one comment
name: plan
on: [pull_request, merge_group]

permissions:
  contents: read
  pull-requests: write

jobs:
  plan:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        stack: [dev, staging, prod]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: hashicorp/setup-terraform@v3
      - working-directory: envs/${{ matrix.stack }}
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
      - id: tfguard
        uses: OWNER/tfguard@main
        with:
          working-directory: envs/${{ matrix.stack }}
          plan: tfplan
          name: ${{ matrix.stack }}
          comment: false
          fail-on-block: false
      - uses: actions/upload-artifact@v6
        with:
          name: report-${{ matrix.stack }}
          path: ${{ steps.tfguard.outputs.reports }}/report.json
          overwrite: true

  # Make this job the required check.
  report:
    needs: plan
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v6
        if: ${{ needs.plan.result == 'success' }}
        with:
          pattern: report-*
          path: reports
      # If a stack failed to plan, there is no folder, so the comment says "not judged" and this step fails.
      - uses: OWNER/tfguard@main
        with:
          reports: reports
