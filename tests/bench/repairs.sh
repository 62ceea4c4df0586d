#!/usr/bin/env bash
# A whole `run --from` and `check`, work order included, of a ZCube with every plug shuffled:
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
  rm zaudit.db
  measure run 1 zaudit run --plan plan.yaml --from dumps
done

row() {
  printf '| %s | %s | %s | %.2f s | %.2f s | %.0f MB |\n' "$gpus" "$2" \
    "$(sed -n 's/^Work order: //p' "$1.out")" "$(median "$1" wall)" "$(median "$1" cpu)" \
    "$(median "$1" memory)"
}
echo "| GPUs | Work | Work order | Time | CPU | Memory |"
echo "|--:|---|---|--:|--:|--:|"
row run "\`run --from\`"
row shuffled "\`check\`"
((gpus != 16384)) || awk -v wall="$(median shuffled wall)" 'BEGIN {exit wall >= 2}'
