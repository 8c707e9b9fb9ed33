#!/usr/bin/env bash
# Shares a hunt among the tasks of a job array, which need no contact. Submit it again, with as many tasks, to go on.
# Usage: sbatch [--array=1-N] scripts/hunt.slurm DIRECTORY [BOARD] [TIME] [DISK for each task]
# Each task has a database of its own in DIRECTORY, and copies its finished tables into DIRECTORY/all.
#SBATCH --job-name=chomp-hunt
#SBATCH --array=1-8
#SBATCH --cpus-per-task=16
#SBATCH --mem=32G
#SBATCH --time=08:30:00
set -euo pipefail

directory=${1:?give a directory that every node sees}
part=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))
own="$directory/share-$part-of-$SLURM_ARRAY_TASK_COUNT"

# Status 3 says only that no step has fitted the budgets.
chomp hunt "${2:-100x100}" --inside --share "$part/$SLURM_ARRAY_TASK_COUNT" --db "$own" --for "${3:-8h}" \
    --max-disk "${4:-50G}" --threads "${SLURM_CPUS_PER_TASK:-1}" || (($? == 3))

# A table exists once its index does, so those go last, and no file has its name before it is whole.
shopt -s nullglob
mkdir -p "$directory/all" "$directory/incoming-$part"
for file in "$own"/*.blocks "$own"/*.index; do
    cp "$file" "$directory/incoming-$part/"
    mv "$directory/incoming-$part/${file##*/}" "$directory/all/"
done
rmdir "$directory/incoming-$part"
