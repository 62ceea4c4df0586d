// The top of the page: the verdict, the counts and the ZCube conditions.
import { html } from "./elements.js";
import { MARK_OF, badge, markIcon } from "./marks.js";
import { FAULTS } from "./model.js";
import { countOf, timeText, titleOf, withCommas } from "./wording.js";
import { stepsToShow } from "./work_order.js";

/** @typedef {import("./model.js").Audit} Audit */

/** @type {Record<string, string>} */
const CONDITION_TITLES = {
  equal_groups: "Two equal groups",
  complete_bipartite: "Every switch pair joined",
  dual_homed: "Every NIC on both groups",
  gpu_mapping: "Every GPU on its switches",
  unique_paths: "Every planned path intact",
  planned_routes: "Packets take the planned paths",
};
const HOLDS_WORDS = { pass: "Holds", fail: "Fails", unverified: "Unverified" };

/** @param {Audit} audit */
function headline({ summary, tasks, tables, counts }) {
  const sentences = [
    `${withCommas(summary.ok)} of ${countOf(summary.planned, "cable")} proven right.`,
  ];
  if (summary.unhealthy > 0)
    sentences.push(
      `${countOf(summary.unhealthy, "link")} ${summary.unhealthy === 1 ? "is" : "are"} unhealthy.`,
    );
  const unmeasured = counts.unhealthy - summary.unhealthy;
  if (unmeasured > 0)
    sentences.push(`${countOf(unmeasured, "link")} had a fault, and must be measured again.`);
  const steps = tasks.filter((task) => task.progress === "open").flatMap(stepsToShow);
  const left = steps.filter((step) => !step.proven).length;
  if (left > 0) sentences.push(`${countOf(left, "step")} to do.`);
  const errors = tables.findings.filter(
    (finding) => finding.severity === "error" && !finding.waived && !finding.carried,
  );
  if (left === 0 && errors.length > 0) sentences.push(`${countOf(errors.length, "error")} found.`);
  const waived = tables.findings.filter((finding) => finding.waived).length;
  if (waived > 0) sentences.push(`${countOf(waived, "finding")} waived.`);
  return sentences.join(" ");
}

/** @param {Summary} summary */
export function snapshotText(summary) {
  const parts = [
    summary.snapshot > 0 && `Snapshot ${summary.snapshot}`,
    summary.scope && `only ${summary.scope}`,
    summary.rechecked > 0 && `${countOf(summary.rechecked, "device")} re-checked since`,
    summary.evidenceAt > 0 && `oldest evidence ${timeText(summary.evidenceAt)}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Audit} audit */
function provenance({ summary, devices }) {
  /** @param {Device["role"]} role */
  const count = (role) => devices.filter((device) => device.role === role).length;
  const size = [
    summary.design && `${summary.design} of ${countOf(summary.gpus, "GPU")}`,
    count("host") > 0 && countOf(count("host"), "host"),
    count("switch") > 0 && countOf(count("switch"), "switch"),
    count("unknown") > 0 && countOf(count("unknown"), "device"),
  ];
  return html(
    "div",
    { class: "provenance" },
    html(
      "div",
      {},
      html("b", {}, summary.plan),
      size.filter(Boolean).map((part) => ` · ${part}`),
    ),
    html("div", {}, snapshotText(summary)),
    html(
      "div",
      {},
      `${summary.acceptance ? "Acceptance check" : "Checked"} ${timeText(summary.checkedAt)}`,
    ),
  );
}

/**
 * @param {Counts} counts
 * @param {(state: State) => void} showCables
 */
function countTiles(counts, showCables) {
  const states = /** @type {const} */ (["ok", ...FAULTS, "pending", "unhealthy"]);
  const shown = states.filter((state) => state !== "unhealthy" || counts.unhealthy > 0);
  const tiles = shown.map((state) =>
    html(
      "button",
      {
        type: "button",
        class: `tile is-${state}`,
        disabled: counts[state] === 0,
        "data-focus": `tile ${state}`,
        click: () => showCables(state),
      },
      html("b", {}, withCommas(counts[state])),
      badge(state),
    ),
  );
  return html("div", { class: "tiles" }, tiles);
}

/** @param {AuditTables["conditions"]} conditions */
function conditionList(conditions) {
  const items = conditions.map(({ name, holds, detail }) =>
    html(
      "li",
      {},
      html("b", {}, CONDITION_TITLES[name] ?? titleOf(name)),
      badge(MARK_OF[holds], HOLDS_WORDS[holds]),
      detail && html("p", { class: "quiet" }, detail),
    ),
  );
  return [html("h2", {}, "Is it a ZCube?"), html("ul", { class: "conditions" }, items)];
}

/**
 * @param {Audit} audit
 * @param {(state: State) => void} showCables
 */
export function verdictSection(audit, showCables) {
  const { summary, tables } = audit;
  const mark = MARK_OF[summary.verdict];
  return html(
    "section",
    { id: "verdict", "data-block": "verdict" },
    html(
      "div",
      { class: `banner is-${mark}` },
      markIcon(mark),
      html("div", {}, html("h1", {}, titleOf(summary.verdict)), html("p", {}, headline(audit))),
      provenance(audit),
    ),
    tables.obstacles.map(({ text }) => html("p", { class: "notice" }, text)),
    countTiles(audit.counts, showCables),
    tables.conditions.length > 0 && conditionList(tables.conditions),
  );
}
