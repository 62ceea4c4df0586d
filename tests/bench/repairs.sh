#!/usr/bin/env bash
# A whole `check`, work order included, of a ZCube with every plug shuffled:
# repairs.sh [GPUS GPUS_PER_SWITCH [PLANES]]. It fails if 16,384 GPUs take 2 s or more.
# shellcheck source=tests/bench/measuring.sh
source "$(dirname "$0")/measuring.sh"
gpus=${1:-16384}

zcube_plan "$gpus" "${2:-128}" "${3:-1}" >plan.yaml
zaudit simulate --plan plan.yaml --output dumps --shuffle --compact >/dev/null
zaudit import dumps --db stored.db >/dev/null 2>&1
for _ in $(each_round); do
  cp stored.db zaudit.db
  measure shuffled 1 zaudit check --plan plan.yaml
done

echo "| GPUs | Work order | \`check\` | CPU | Memory |"
echo "|--:|---|--:|--:|--:|"
printf '| %s | %s | %.2f s | %.2f s | %.0f MB |\n' "$gpus" \
  "$(sed -n 's/^Work order: //p' shuffled.out)" "$(median shuffled wall)" \
  "$(median shuffled cpu)" "$(median shuffled memory)"
((gpus != 16384)) || awk -v wall="$(median shuffled wall)" 'BEGIN {exit wall >= 2}'
