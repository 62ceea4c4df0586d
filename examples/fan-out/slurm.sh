#!/bin/sh
# Collects on the nodes of a Slurm job, and imports the dumps as one snapshot:
#
#   ./slurm.sh --nodelist 'gpu[0001-2048]' && zaudit check --plan plan.yaml
#
# The arguments are srun's. COLLECTOR is the command on the nodes, such as "sudo -n zaudit-collect". Run it
# in a folder that the nodes share.
# SWITCHES is a folder of saved output to import with the dumps, and DB is the database.
set -eu

dumps=$(mktemp -d "$PWD/zaudit-dumps.XXXXXX")
trap 'rm -rf "$dumps"' EXIT

# A node that fails must not end the others: its cables are reported as unverified.
srun --job-name zaudit --ntasks-per-node 1 --kill-on-bad-exit=0 --no-kill --wait 0 --time 3 "$@" \
  sh -c "${COLLECTOR:-zaudit-collect} collect --local --quiet --output \"\$0/\$SLURMD_NODENAME.json\"" \
  "$dumps" || echo "warning: not every node gave its neighbours" >&2

zaudit import "$dumps" ${SWITCHES:+"$SWITCHES"} --db "${DB:-zaudit.db}"
