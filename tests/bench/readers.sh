#!/usr/bin/env bash
# How `import` grows with ten times the rows, for each template: readers.sh [PATTERN]
# It is each device's table that grows, from 1,000 rows to 10,000, so that a reader that is
# quadratic in them shows. A template whose tables cannot be so long gives its own two lengths.
: "${ROUNDS:=3}"
# shellcheck source=tests/bench/measuring.sh
source "$(dirname "$0")/measuring.sh"
small=8000
large=$((10 * small))

# write_input ROWS ROWS_OF_A_DEVICE TEMPLATE
write_input() {
  [[ -e $1x$2 ]] || seq 0 $(($1 - 1)) | awk -v each="$2" '
    {print "leaf" int($1 / each), "swp" $1 % each, "gpu" int($1 / 8), "eth" $1 % 8}' >"$1x$2"
  dumps "$3" "$1" <"$1x$2"
}

# check_rows ROWS KIND FORMAT
check_rows() {
  local tables="FROM device_tables WHERE kind = '$2'" found
  found=$(sqlite3 "$1.db" "SELECT sum(row_count) $tables AND instr(format, '$3')")
  [[ $found != "$1" ]] || return 0
  echo "$3 read ${found:-no} rows, not $1" >&2
  sqlite3 "$1.db" "SELECT device, format, state, reason $tables LIMIT 1" >&2
  exit 1
}

echo "| Format | $small rows | $large rows | Growth | Memory | Growth |"
echo "|---|--:|--:|--:|--:|--:|"
for kind in neighbors ports pci addresses bgp routes route_rules arp macs infiniband ib_readings ib_adapters; do
  while read -r _ template _ short long; do
    [[ $template =~ ${1:-.} ]] || continue
    status=3 # no device gives its neighbours
    [[ $kind != neighbors && $kind != ib_adapters && $template != zaudit-dump/full ]] || status=0
    rm -rf "$small" "$large" ./*.rounds
    write_input "$small" "${short:-1000}" "$template"
    write_input "$large" "${long:-10000}" "$template"
    for _ in $(each_round); do
      for size in "$small" "$large"; do
        rm -f "$size.db"
        measure "$size" "$status" zaudit import --quiet --db "$size.db" "$size"
      done
    done
    for size in "$small" "$large"; do check_rows "$size" "$kind" "${template%/*}"; done
    printf '| %s | %.3f s | %.3f s | %s | %.0f MB | %s |\n' "\`$template\`" \
      "$(median "$small" wall)" "$(median "$large" wall)" "$(ratio "$large" "$small" wall)" \
      "$(median "$large" memory)" "$(ratio "$large" "$small" memory)" | tee -a table
  done < <(grep '^== ' "$bench/templates/$kind.txt")
done

range() { cut -d '|' -f "$1" table | sort -g | sed -n '1p;$p' | xargs printf '%s to %s'; }
echo "| All $(wc -l <table) | | | $(range 5) | | $(range 7) |"
