#!/usr/bin/env bash
# What the benchmarks share. It leaves its caller in a scratch folder.
# BUILD names the build folder, and ROUNDS how often each command is run.
set -euo pipefail
export LC_ALL=C
bench=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build=$(realpath "${BUILD:-$bench/../../build/release}")
rounds=${ROUNDS:-5}
PATH=$build:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# zcube_plan GPUS GPUS_PER_SWITCH [PLANES]
zcube_plan() {
  printf 'version: 1\nzcube: {gpus: %s, gpus_per_switch: %s, planes: %s}\n' "$1" "$2" "${3:-1}"
}

# measure NAME STATUS COMMAND...: one round. The output is left in NAME.out.
measure() {
  local name=$1 wanted=$2 status=0 start=$EPOCHREALTIME
  shift 2
  /usr/bin/time --quiet --format '%U %S %M' --output usage "$@" >"$name.out" 2>errors || status=$?
  local end=$EPOCHREALTIME
  if ((status != wanted)); then
    echo "$* exited $status, not $wanted" | cat - errors >&2
    exit 1
  fi
  awk -v start="$start" -v end="$end" '{print end - start, $1 + $2, $3 * 1024 / 1e6}' usage \
    >>"$name.rounds"
}

# median NAME wall|cpu|memory
median() {
  local -A column=([wall]=1 [cpu]=2 [memory]=3)
  cut -d ' ' -f "${column[$2]}" "$1.rounds" | sort -g |
    awk '{all[NR] = $1} END {print all[int((NR + 1) / 2)]}'
}

# ratio NAME OTHER wall|cpu|memory
ratio() {
  awk -v a="$(median "$1" "$3")" -v b="$(median "$2" "$3")" 'BEGIN {printf "%.1f", a / b}'
}

# dumps TEMPLATE FOLDER [NIGHT]: each device's output, from the rows on standard input.
dumps() {
  mkdir -p "$2"
  awk -v name="$1" -v folder="$2" -v night="${3:-1}" -f "$bench/dumps.awk" "$bench"/templates/*.txt -
}

# dumps_from CABLES.csv TEMPLATE FOLDER [NIGHT]: each device's output, had it those cables.
dumps_from() {
  awk -F , 'NR > 1 {print $1, $2, $3, $4; print $3, $4, $1, $2}' "$1" | sort -s -k 1,1 | dumps "${@:2}"
}

each_round() { seq "$rounds"; }
