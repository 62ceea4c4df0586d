// The repairs as a checklist. A saved page has boxes to tick; a served one, only proof from LLDP.
import { detailLink, html, section } from "./elements.js";
import { chosenFilters, pagedInto } from "./lists.js";
import { recheckControl } from "./live.js";
import { badge, markIcon } from "./marks.js";
import { groupBy, naturalOrder } from "./model.js";
import { countOf, titleOf, withCommas } from "./wording.js";

/** @typedef {import("./model.js").Audit} Audit */
/** @typedef {import("./model.js").Task} Task */

/**
 * A box whose tick the browser keeps for this audit, since a phone reloads idle pages.
 * @param {Audit} audit
 * @param {Step} step
 */
function tickBox({ summary }, step) {
  const name = `zaudit ${summary.checkedAt} ${step.task} ${step.text}`;
  const box = html("input", { type: "checkbox", name });
  /** @param {() => void} use */
  const withStorage = (use) => {
    try {
      use();
    } catch {
      // Where a browser refuses storage to files, the tick lasts until the list is drawn again.
    }
  };
  withStorage(() => (box.checked = localStorage.getItem(name) !== null));
  box.addEventListener("change", () => {
    withStorage(() =>
      box.checked ? localStorage.setItem(name, "") : localStorage.removeItem(name),
    );
    for (const twin of document.getElementsByName(name))
      /** @type {HTMLInputElement} */ (twin).checked = box.checked;
  });
  return box;
}

/**
 * @param {Audit} audit
 * @param {Step} step
 */
export function stepLine(audit, step) {
  if (audit.live) {
    const state = html("span", { class: "unseen" }, step.proven ? "Proven: " : "To do: ");
    const box = step.proven ? markIcon("ok") : html("span", { class: "box" });
    return html(
      "div",
      { class: step.proven ? "step proven" : "step" },
      box,
      html("span", {}, state, step.text),
    );
  }
  return html("label", { class: "step" }, tickBox(audit, step), html("span", {}, step.text));
}

/** @param {Task} task */
export function progressBadge(task) {
  if (task.progress === "proven") return badge("ok", "Proven by fresh LLDP");
  return (
    task.progress === "unproven" && badge("unverified", "Not proven: no fresh LLDP shows it mended")
  );
}

/** @param {Task} task */
export function impactText(task) {
  if (task.progress === "proven") return "";
  return [
    task.gpus > 0 && `${countOf(task.gpus, "GPU")} affected`,
    task.gpuPairs > 0 && `${countOf(task.gpuPairs, "GPU pair")} without the planned path`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {Audit} audit
 * @param {Task} task
 */
function taskCard(audit, task) {
  const steps = html("ol");
  const list = {
    key: `steps ${task.key}`,
    holder: steps,
    items: task.steps,
    page: 8,
    printAll: true,
  };
  const more = pagedInto(list, (step) => html("li", {}, stepLine(audit, step)));
  return html(
    "li",
    { class: `task ${task.progress}` },
    html("span", { class: "number" }, String(task.number)),
    html(
      "div",
      { class: "work" },
      html("h3", {}, task.summary),
      steps,
      more,
      html(
        "p",
        { class: "tags" },
        progressBadge(task),
        html("span", { class: "tag" }, titleOf(task.cause)),
        task.rack &&
          html("span", { class: "tag" }, detailLink({ rack: task.rack }, `Rack ${task.rack}`)),
        html("span", { class: "quiet" }, impactText(task)),
      ),
    ),
    html(
      "div",
      { class: "actions" },
      detailLink({ repair: task.key }, "Show ports"),
      recheckControl(audit, "Re-check", { repairs: [task.key] }),
    ),
  );
}

/**
 * @param {Audit} audit
 * @param {string} key
 * @param {Task[]} tasks
 */
export function taskList(audit, key, tasks) {
  const holder = html("ol", { class: "tasks" });
  const list = { key, holder, items: tasks, page: 12, printAll: true };
  return html(
    "div",
    {},
    holder,
    pagedInto(list, (task) => taskCard(audit, task)),
  );
}

/** @param {Task[]} tasks */
function progressText(tasks) {
  const proven = tasks.filter((task) => task.progress === "proven").length;
  const all = countOf(tasks.length, "repair");
  return proven > 0 ? `${withCommas(proven)} of ${all} proven` : all;
}

/** @param {Audit} audit */
function checklistByRack(audit) {
  const byRack = groupBy(audit.tasks, (task) => task.rack);
  const racks = [...byRack.keys()].filter(Boolean).sort(naturalOrder);
  const chosen = html("div");
  const choice = html(
    "select",
    { "aria-label": "Rack", "data-focus": "rack" },
    html("option", { value: "" }, `All racks: ${progressText(audit.tasks)}`),
    racks.map((rack) =>
      html("option", { value: rack }, `Rack ${rack}: ${progressText(byRack.get(rack) ?? [])}`),
    ),
  );
  const show = () => {
    chosenFilters.set("rack", choice.value);
    const tasks = choice.value ? (byRack.get(choice.value) ?? []) : audit.tasks;
    chosen.replaceChildren(taskList(audit, `tasks ${choice.value}`, tasks));
  };
  choice.value = racks.find((rack) => rack === chosenFilters.get("rack")) ?? "";
  choice.addEventListener("change", show);
  show();
  return [
    html("p", { class: "lead" }, racks.length > 0 ? choice : progressText(audit.tasks)),
    chosen,
  ];
}

/** @param {Audit} audit */
export function workOrderSection(audit) {
  const patterns = audit.tables.patterns.map(({ summary, likelyCause }) =>
    html("p", { class: "notice" }, html("b", {}, summary), html("br"), likelyCause),
  );
  const readOnly = audit.live && !audit.summary.canRecheck;
  return (
    audit.tasks.length > 0 &&
    section(
      "work",
      "Work order",
      patterns,
      readOnly &&
        html(
          "p",
          { class: "notice" },
          "Re-check is off. Steps are proven by new snapshots in the database.",
        ),
      checklistByRack(audit),
    )
  );
}
