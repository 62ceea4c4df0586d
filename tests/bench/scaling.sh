#!/usr/bin/env bash
# How time and memory grow with ten times the cables, for each writer and cable list:
# scaling.sh [SMALL LARGE], each a ZCube's GPUs per switch. 80 and 256 give 10.24 times the cables.
: "${ROUNDS:=3}"
# shellcheck source=tests/bench/measuring.sh
source "$(dirname "$0")/measuring.sh"
small=${1:-80}
large=${2:-256}

for size in "$small" "$large"; do
  mkdir "$size"
  zcube_plan $((size * size)) "$size" >"$size/plan.yaml"
  zaudit plan export "$size/plan.yaml" --output "$size/cables.csv"
  zaudit simulate --plan "$size/plan.yaml" --output "$size/clean" >/dev/null
  zaudit simulate --plan "$size/plan.yaml" --output "$size/wrong" --shuffle >/dev/null
  # Every dump is empty, and a stranger's keeps the import from being refused.
  cp -r --attributes-only "$size/clean" "$size/unverified"
  echo '{"lldp": {"interface": []}}' >"$size/unverified/stranger.json"
done

# compare TITLE STATUS ARGUMENT...: "@" in an argument stands for each size's folder.
compare() {
  local title=$1 status=$2 size
  shift 2
  rm -f ./*.rounds
  for _ in $(each_round); do
    for size in "$small" "$large"; do
      rm -f "$size/new.db"
      measure "$size" "$status" zaudit "${@//@/$size}"
    done
  done
  printf '| %s | %.2f s | %.2f s | %s | %.0f MB | %s |\n' "$title" "$(median "$small" wall)" \
    "$(median "$large" wall)" "$(ratio "$large" "$small" wall)" "$(median "$large" memory)" \
    "$(ratio "$large" "$small" memory)"
}

echo "| Work | $((3 * small * small)) cables | $((3 * large * large)) cables | Growth | Memory | Growth |"
echo "|---|--:|--:|--:|--:|--:|"
writers=$(zaudit check --help | tr -d '\n' | sed 's/.*output.s format: \([^(]*\)(.*/\1/' | tr -d ,)
for case in clean:0 wrong:1 unverified:3; do
  fabric=${case%:*}
  compare "$fabric: \`run --from\`" "${case#*:}" run --plan @/plan.yaml --from "@/$fabric" \
    --db @/new.db --format json
  for size in "$small" "$large"; do mv "$size/new.db" "$size/stored.db"; done
  for writer in $writers; do
    compare "$fabric: \`check\` to $writer" "${case#*:}" check --plan @/plan.yaml --db @/stored.db \
      --format "$writer"
  done
done
for list in csv:csv xlsx:xlsx dot:dot netbox:csv json:json; do
  file=@/${list%:*}.${list#*:}
  compare "Writing a plan as ${list%:*}" 0 plan export @/plan.yaml --format "${list%:*}" --output "$file"
  compare "Reading it" 0 plan show "$file"
done
