#!/usr/bin/env bash
# What thirty nights of an unchanged fabric cost: nights.sh [GPUS GPUS_PER_SWITCH]
# shellcheck source=tests/bench/measuring.sh
source "$(dirname "$0")/measuring.sh"
gpus=${1:-16384}
zcube_plan "$gpus" "${2:-128}" >plan.yaml
zaudit plan export plan.yaml --output cables.csv
zaudit simulate --plan plan.yaml --output neighbors >/dev/null
dumps_from cables.csv lldpd-keyvalue counters

thirty_nights() {
  local title=$1 folder=$2 night first all
  rm -f zaudit.db ./*.rounds
  for night in {1..30}; do
    if [[ $folder == counters ]]; then dumps_from cables.csv ip-link-json counters "$night"; fi
    touch --date "$((30 - night)) days ago" "$folder"/*
    measure "night$night" 0 zaudit run --plan plan.yaml --from "$folder" --quiet
    ((night > 1)) || first=$(stat -c %s zaudit.db)
  done
  all=$(stat -c %s zaudit.db)
  measure prune 0 zaudit prune --keep 1
  awk -v title="$title" -v first="$first" -v all="$all" -v left="$(stat -c %s zaudit.db)" \
    -v last="$(median night30 wall)" 'BEGIN {
      printf "| %s | %.1f MB | %.2f MB | %.0f MB | %.2f s | %.1f MB |\n", title, first / 1e6,
        (all - first) / 29e6, all / 1e6, last, left / 1e6 }'
}

echo "| $gpus GPUs | First night | Each further night | Thirty nights | The last run | Pruned to one |"
echo "|---|--:|--:|--:|--:|--:|"
thirty_nights "Neighbours" neighbors
thirty_nights "Neighbours, port tables and counters" counters
