# Atlantis's server-side repos.yaml, for a server that has tfguard installed.
# Start it with --checkout-strategy=merge, so that its clone has the base branch and the history.
repos:
  - id: /.*/
    workflow: guarded

workflows:
  guarded:
    plan:
      steps:
        - init
        - plan
        # A blocked plan is still posted, with the findings below it. A plan that cannot be judged is an error.
        - run: tfguard check --base "origin/$BASE_BRANCH_NAME" --workspace "$WORKSPACE" "$PLANFILE" || test $? -eq 1
    apply:
      steps:
        - run: tfguard check --base "origin/$BASE_BRANCH_NAME" --workspace "$WORKSPACE" "$PLANFILE"
        - apply
