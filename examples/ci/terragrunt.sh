#!/bin/sh
# Run from the folder above the units, in a clone with its history. A blocked unit stops the units that depend on it.
#
#   terragrunt.sh plan origin/main    in a pull request, with its base
#   terragrunt.sh                     to apply
set -eu
reports=$(mktemp -d)
trap 'rm -rf "$reports"' EXIT

status=0
TG_TF_PATH=tfguard TFGUARD_BASE=${2:-} TFGUARD_REPORT="json:$reports/" \
  terragrunt run --all --non-interactive -- "${1:-apply}" || status=$?

# One report of all the units. It exits 1 if one is blocked, which a plan by itself does not.
tfguard report "$reports" --format markdown >tfguard-report.md
exit $status
