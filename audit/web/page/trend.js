// The faults of past snapshots, as stacked bars and as a table.
import { html, section, svg } from "./elements.js";
import { pagedTable } from "./lists.js";
import { MARK_OF, badge, markAt } from "./marks.js";
import { FAULTS } from "./model.js";
import { timeText, titleOf, withCommas } from "./wording.js";

const CHART_HEIGHT = 130;

/** @param {Run} run */
function faultsOf(run) {
  return FAULTS.reduce((sum, state) => sum + run[state], 0);
}

/**
 * @param {Run[]} runs
 * @param {number} width
 */
function trendChart(runs, width) {
  const pitch = Math.min(72, width / runs.length);
  const most = Math.max(1, ...runs.map(faultsOf));
  const runsPerDate = Math.ceil(44 / pitch);
  const withinDay = runs[runs.length - 1].at - runs[0].at < 86400;
  const floor = CHART_HEIGHT + 18;
  const bars = runs.map((run, at) => {
    const middle = (at + 0.5) * pitch;
    let y = floor;
    const segments = FAULTS.filter((state) => run[state] > 0).map((state) => {
      const height = (run[state] / most) * CHART_HEIGHT;
      y -= height;
      const box = { x: middle - pitch * 0.35, y, width: pitch * 0.7, height };
      const marked = height >= 13 && box.width >= 13 && markAt(state, middle, y + height / 2, 6);
      return svg("g", {}, svg("rect", { ...box, class: `is-${state}` }), marked);
    });
    const dated = (runs.length - 1 - at) % runsPerDate === 0;
    return svg(
      "g",
      {},
      svg(
        "title",
        {},
        `${timeText(run.at)}: ${run.verdict}, ${withCommas(faultsOf(run))} to look at`,
      ),
      segments,
      (dated || pitch >= 30) && svg("text", { x: middle, y: y - 5 }, withCommas(faultsOf(run))),
      markAt(MARK_OF[run.verdict], middle, floor + 12, Math.min(6, pitch / 2)),
      dated &&
        svg(
          "text",
          { x: middle, y: floor + 34 },
          withinDay ? timeText(run.at).slice(11, 16) : timeText(run.at).slice(5, 10),
        ),
    );
  });
  const box = {
    class: "trend",
    viewBox: `0 0 ${width} ${floor + 40}`,
    role: "img",
    "aria-label": "Faults by snapshot",
  };
  return svg("svg", box, svg("path", { d: `M0 ${floor}H${width}`, class: "floor" }), bars);
}

/**
 * @param {import("./model.js").Audit} audit
 * @param {number} width
 */
export function trendSection({ tables }, width) {
  const runs = tables.trend;
  const columns = ["Snapshot", "Collected", "Verdict", "OK", ...FAULTS.map(titleOf)];
  return (
    runs.length > 1 &&
    section(
      "trend",
      "Trend",
      html(
        "p",
        { class: "lead" },
        "Cables to look at in each whole snapshot, with its verdict beneath.",
      ),
      html("figure", {}, trendChart(runs, width - 34)),
      pagedTable({ key: "trend", columns, items: [...runs].reverse(), page: 5 }, (run) => [
        String(run.snapshot),
        timeText(run.at),
        badge(MARK_OF[run.verdict], titleOf(run.verdict)),
        withCommas(run.ok),
        ...FAULTS.map((state) => withCommas(run[state])),
      ]),
    )
  );
}
