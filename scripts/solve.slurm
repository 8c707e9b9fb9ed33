#!/usr/bin/env bash
# Solves a board on a cluster: sbatch scripts/solve.slurm 25x25 /shared/tables [--grundy]
# It needs `cargo install --path . --features mpi` and a directory that every node sees. Submit it again to resume,
# with any number of nodes.
#SBATCH --job-name=chomp
#SBATCH --nodes=8
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --mem=0
#SBATCH --time=12:00:00
set -euo pipefail

board=${1:?give a board} database=${2:?give a shared directory}

# One process a node shares the page cache among its threads. Unbound, it may use all the node's cores.
mpirun --map-by ppr:1:node --bind-to none chomp solve "$board" --db "$database" --mpi --threads "$SLURM_CPUS_PER_TASK" "${@:3}"
chomp verify --db "$database" --deep --sample 100000
