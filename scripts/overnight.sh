#!/usr/bin/env bash
# Solves ever larger boards until the time or the disk budget ends, then checks the tables. Run it again to go on.
# Usage: overnight.sh DIRECTORY [TIME] [DISK] [2d|3d] [more flags for `chomp solve`]
set -euo pipefail

database=${1:?usage: overnight.sh DIRECTORY [8h] [50G] [2d|3d] [--grundy ...]}
mkdir -p "$database"
report="$database/night-$(date +%Y%m%d-%H%M%S)"
echo "Progress goes to $report.log, and the new boards to $report.txt."

{
    chomp solve --db "$database" --for "${2:-8h}" --max-disk "${3:-50G}" --grow "${4:-2d}" "${@:5}"
    chomp verify --db "$database" --deep --sample 100000
} >"$report.txt" 2>"$report.log" || {
    status=$?
    tail -n 3 "$report.log" >&2
    exit "$status"
}
head -n 20 "$report.txt"
tail -n 2 "$report.txt"
