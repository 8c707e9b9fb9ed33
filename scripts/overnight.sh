#!/usr/bin/env bash
# Works until the time or the disk budget ends, then checks the tables. Run it again to go on.
# By default it hunts for new openings; 2d and 3d solve ever larger boards instead.
# Usage: overnight.sh DIRECTORY [TIME] [DISK] [hunt|2d|3d] [more flags for that command]
set -euo pipefail

database=${1:?usage: overnight.sh DIRECTORY [8h] [50G] [hunt|2d|3d] [--threads N ...]}
kind=${4:-hunt}
flags=(--db "$database" --for "${2:-8h}" --max-disk "${3:-50G}" "${@:5}")
mkdir -p "$database"
report="$database/night-$(date +%Y%m%d-%H%M%S)"
echo "Progress goes to $report.log, and the new boards to $report.txt."

work() {
    if [[ $kind != hunt ]]; then
        chomp solve --grow "$kind" "${flags[@]}"
        return
    fi
    # A hunt lists only what this one run has found.
    chomp hunt 100x100 --inside "${flags[@]}" >&2 || return
    local new
    new=$(chomp openings --new --db "$database") || return
    echo "Boards with an opening that no bundled record has, from all runs: $(grep -c . <<<"$new")"
    echo "$new"
}

{
    work && chomp verify --db "$database" --deep --sample 100000
} >"$report.txt" 2>"$report.log" || {
    status=$?
    tail -n 3 "$report.log" >&2
    exit "$status"
}
head -n 20 "$report.txt"
grep -v '^Not checked' "$report.txt" | tail -n 1
