#!/usr/bin/env bash
# The HTML report's size, and the time from opening the file until Chromium has drawn it.
#   tests/bench/page.sh [GPUS:GPUS_PER_SWITCH...]
# shellcheck source=tests/bench/measuring.sh
source "$(dirname "$0")/measuring.sh"
(($# > 0)) || set -- 1024:32 4096:64 16384:128

TMPDIR=$scratch chromedriver --port=0 >driver.log &
driver=$!
trap 'curl -s "$root/shutdown" >/dev/null; wait "$driver"; rm -rf "$scratch"' EXIT
until grep -q 'successfully on port' driver.log; do kill -0 "$driver" && sleep 0.1; done
root=http://127.0.0.1:$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' driver.log)

post() { curl -sS --fail-with-body -H 'Content-Type: application/json' -d "$2" "$root$1"; }

flags='"--headless", "--disable-gpu", "--disable-background-networking", "--window-size=1280,900"'
((EUID != 0)) || flags+=', "--no-sandbox"'
session=/session/$(
  post /session '{"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": ['"$flags"']}}}}' |
    sed 's/.*"sessionId":"\([^"]*\)".*/\1/'
)

milliseconds_to_draw() {
  local script='new PerformanceObserver((marks) => arguments[0](marks.getEntries()[0].startTime | 0))'
  script+=".observe({type: 'mark', buffered: true})"
  post "$session/url" '{"url": "about:blank"}' >/dev/null
  post "$session/url" '{"url": "file://'"$scratch"'/page.html"}' >/dev/null
  post "$session/execute/async" '{"args": [], "script": "'"$script"'"}' | tr -dc 0-9
  echo
}

printf '%-8s %-14s %10s %16s\n' GPUs faults bytes 'median ms'
for size in "$@"; do
  zcube_plan "${size%:*}" "${size#*:}" >plan.yaml
  for faults in --faults=20 --shuffle; do
    rm -rf output zaudit.db*
    zaudit simulate --plan plan.yaml --output output --compact "$faults" >/dev/null
    zaudit import output --quiet
    zaudit check --plan plan.yaml --format html --output page.html || (($? == 1))
    drawn=$(for _ in $(seq "$rounds"); do milliseconds_to_draw; done | sort -n | sed -n "$(((rounds + 1) / 2))p")
    printf '%-8s %-14s %10s %16s\n' "${size%:*}" "$faults" "$(wc -c <page.html)" "$drawn"
  done
done
