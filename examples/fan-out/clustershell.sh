#!/bin/sh
# Collects on a set of nodes with ClusterShell, and imports the dumps as one snapshot:
#
#   ./clustershell.sh -w 'gpu[0001-2048]' --fanout 256 && zaudit check --plan plan.yaml
#
# The arguments are clush's. COLLECTOR is the command on the nodes, such as "sudo -n zaudit-collect".
# SWITCHES is a folder of saved output to import with the dumps, and DB is the database.
set -eu

dumps=$(mktemp -d)
trap 'rm -rf "$dumps"' EXIT

# clush starts each line with "NODE: ".
clush --nostdin --color=never --command_timeout 180 "$@" \
  "${COLLECTOR:-zaudit-collect} collect --local --quiet --output -" |
  awk -v dumps="$dumps" '{
    file = dumps "/" substr($1, 1, length($1) - 1) ".json"
    if (file != last) close(last)
    last = file
    print substr($0, length($1) + 2) >>file
  }'

zaudit import "$dumps" ${SWITCHES:+"$SWITCHES"} --db "${DB:-zaudit.db}"
