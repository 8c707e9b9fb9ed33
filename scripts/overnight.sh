#!/usr/bin/env bash
# Works until the time or the disk budget ends, then checks the tables. Run it again to go on.
# By default it hunts for new openings; 2d and 3d solve ever larger boards instead.
# Usage: overnight.sh DIRECTORY [TIME] [DISK] [hunt|2d|3d] [more flags for that command]
set -euo pipefail

database=${1:?usage: overnight.sh DIRECTORY [8h] [50G] [hunt|2d|3d] [--threads N ...]}
case ${4:-hunt} in
hunt) work=(hunt 100x100 --inside) ;;
*) work=(solve --grow "$4") ;;
esac
mkdir -p "$database"
report="$database/night-$(date +%Y%m%d-%H%M%S)"
echo "Progress goes to $report.log, and the new boards to $report.txt."

{
    chomp "${work[@]}" --db "$database" --for "${2:-8h}" --max-disk "${3:-50G}" "${@:5}"
    chomp verify --db "$database" --deep --sample 100000
} >"$report.txt" 2>"$report.log" || {
    status=$?
    tail -n 3 "$report.log" >&2
    exit "$status"
}
head -n 20 "$report.txt"
tail -n 2 "$report.txt"
