// The list of cables, with its filter by state.
import { detailLink, endLink, html, section } from "./elements.js";
import { filtered, pagedTable } from "./lists.js";
import { badge } from "./marks.js";
import { STATES, TO_LOOK_AT, groupBy } from "./model.js";
import { cageText, withCommas } from "./wording.js";

/** @typedef {import("./model.js").Audit} Audit */

/**
 * @param {Audit} audit
 * @param {number} port
 */
export function portLink(audit, port) {
  return endLink(audit.deviceOf(port).name, audit.ports[port].name);
}

/**
 * What is plugged into a cable's ports in its place.
 * @param {Audit} audit
 * @param {Cable} cable
 */
function seenInstead(audit, { a, b }) {
  const wrong = [a, b].filter((end) => ![-1, a, b].includes(audit.ports[end].peer));
  return wrong.map((end) =>
    html(
      "div",
      {},
      html("span", { class: "name" }, audit.portName(end)),
      " goes to ",
      portLink(audit, audit.ports[end].peer),
    ),
  );
}

/**
 * @param {Audit} audit
 * @param {string} key
 * @param {number[]} items cables
 * @param {boolean} printAll
 */
export function cableTable(audit, key, items, printAll) {
  const labelled = items.some((cable) => audit.cables[cable].label);
  const columns = ["State", "From", "To", ...(labelled ? ["Label"] : []), "Seen instead"];
  /** @param {number} port */
  const end = (port) => {
    const cage = cageText(audit.ports[port]);
    return [portLink(audit, port), cage && html("div", { class: "quiet" }, cage)];
  };
  return pagedTable({ key, columns, items, page: 15, printAll }, (id) => {
    const cable = audit.cables[id];
    const target = { device: audit.deviceOf(cable.a).name, port: audit.ports[cable.a].name };
    const state = detailLink(target, badge(cable.state));
    state.dataset.focus = `${key} ${audit.portName(cable.a)}`;
    return [
      state,
      end(cable.a),
      end(cable.b),
      ...(labelled ? [cable.label] : []),
      seenInstead(audit, cable),
    ];
  });
}

/**
 * The worst come first.
 * @param {Audit} audit
 * @param {string} key
 * @param {number[]} cables
 * @param {boolean} faultsFirst whether the filter starts on the faults, or on all
 */
export function cableList(audit, key, cables, faultsFirst = false) {
  const byState = groupBy(cables, (cable) => audit.cables[cable].state);
  const worstFirst = [...STATES].reverse();
  /** @param {State[]} states */
  const inStates = (states) => states.flatMap((state) => byState.get(state) ?? []);
  const all = { value: "all", label: "All", count: cables.length };
  const faults = { value: "faults", label: "To look at", count: inStates(TO_LOOK_AT).length };
  const filters = [
    ...(faultsFirst ? [faults, all] : [all]),
    ...worstFirst.map((state) => ({
      value: state,
      label: badge(state),
      count: byState.get(state)?.length ?? 0,
    })),
  ];
  return filtered(key, filters, (value) => {
    const states =
      value === "faults"
        ? TO_LOOK_AT
        : worstFirst.filter((state) => [state, "all"].includes(value));
    return cableTable(audit, `${key} ${value}`, inStates(states), value === "faults");
  });
}

/** @param {Audit} audit */
export function cablesSection(audit) {
  const { ok, bothEnds, proofs, ignored } = audit.summary;
  const notes = [
    ok > 0 && `Both ends confirm ${withCommas(bothEnds)} of the ${withCommas(ok)} that are OK.`,
    proofs && `${proofs}.`,
    ignored > 0 && `Links outside the audit, and ignored: ${withCommas(ignored)}.`,
  ];
  return (
    audit.cables.length > 0 &&
    section(
      "cables",
      "Cables",
      html("p", { class: "lead" }, notes.filter(Boolean).join(" ")),
      cableList(audit, "cables", [...audit.cables.keys()], true),
    )
  );
}
