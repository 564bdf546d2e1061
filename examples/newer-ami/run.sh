#!/usr/bin/env bash
. "$(dirname "$0")/../story.sh"
start_moto
# The instance exists only in the state, so there is nothing to refresh.
export TF_CLI_ARGS_plan=-refresh=false TF_CLI_ARGS_apply=-refresh=false

say "Nobody edited anything, but the data source has found a newer image than the instance was made from."
run 1 "tfguard apply -auto-approve >/dev/null"

say "No value is wrong here, so the patch is an ignore_changes, and says what it hides."
run 0 "tfguard fix --write"

say "An audit shows what the entry is hiding today."
run 1 "tfguard audit"
