// The panel for one cable, device, rack or repair. The address names it, so Back and links work.
import { cableList, seenInstead } from "./cables.js";
import { detailLink, factList, html } from "./elements.js";
import { collectionText, placeOf, portEvidence } from "./evidence.js";
import { faceplates } from "./faceplate.js";
import { findingCard } from "./findings.js";
import { pagedInto } from "./lists.js";
import { recheckControl } from "./live.js";
import { badge } from "./marks.js";
import { elevation } from "./racks.js";
import { countOf, titleOf } from "./wording.js";
import { impactText, progressBadge, stepLine, taskList } from "./work_order.js";

/** @typedef {import("./model.js").Audit} Audit */
/** @typedef {{title: string, body: import("./elements.js").Child[]}} Detail */

/**
 * @param {Audit} audit
 * @param {string} key
 * @param {import("./model.js").Task[]} tasks
 */
function detailWork(audit, key, tasks) {
  return tasks.length > 0 && [html("h3", {}, "Work order"), taskList(audit, key, tasks)];
}

/**
 * @param {Audit} audit
 * @param {string} key
 * @param {number[]} cables
 */
function detailCables(audit, key, cables) {
  return cables.length > 0 && [html("h3", {}, "Cables"), cableList(audit, key, cables)];
}

/**
 * @param {Audit} audit
 * @param {string} label
 * @param {number[]} devices
 */
function recheckDevices(audit, label, devices) {
  const names = devices
    .filter((id) => audit.devices[id].role !== "foreign")
    .map((id) => audit.devices[id].name);
  return (
    names.length > 0 &&
    html("div", { class: "actions" }, recheckControl(audit, label, { devices: names }))
  );
}

/**
 * @param {Audit} audit
 * @param {number} port
 * @returns {Promise<Detail>}
 */
async function portDetail(audit, port) {
  const id = audit.cableAt[port];
  const cable = audit.cables[id];
  const ends = cable ? [cable.a, cable.b] : [port];
  const names = ends.map((end) => audit.portName(end));
  const findings = audit.tables.findings.filter(
    (finding) =>
      names.includes(`${finding.aDevice}:${finding.aPort}`) ||
      names.includes(`${finding.bDevice}:${finding.bPort}`),
  );
  const tasks = audit.tasks.filter(
    (task) =>
      task.cables.includes(id) ||
      task.steps.some((step) => names.includes(`${step.aDevice}:${step.aPort}`)),
  );
  const planned = cable !== undefined && cable.state !== "extra";
  const evidence = await audit.evidence();
  return {
    title: names.join(" to "),
    body: [
      factList([
        ["State", cable ? badge(cable.state) : "No cable is planned at this port"],
        ["Label", cable?.label],
        ["Seen instead", cable?.state === "miscabled" && seenInstead(audit, cable)],
      ]),
      findings.map(findingCard),
      html(
        "div",
        { class: "ends" },
        ends.map((end) => portEvidence(audit, evidence, end)),
      ),
      planned &&
        html(
          "div",
          { class: "actions" },
          recheckControl(audit, "Re-check both ends", { ports: [names[0]] }),
        ),
      detailWork(audit, `port ${port}`, tasks),
    ],
  };
}

/**
 * @param {Audit} audit
 * @param {number} id
 * @param {number} width
 * @returns {Detail}
 */
function deviceDetail(audit, id, width) {
  const device = audit.devices[id];
  const tasks = audit.tasksAt([id]);
  const steps = tasks.flatMap((task) => task.steps).filter((step) => !step.proven);
  const kind = device.group === "none" ? device.role : `${device.group} switch`;
  return {
    title: device.name,
    body: [
      factList([
        [
          "Role",
          device.role === "foreign"
            ? "Not in the plan"
            : device.role !== "unknown" && titleOf(kind),
        ],
        ["Place", placeOf(device)],
        ["Plan", device.absent > 0 && "Marked absent"],
        ["LLDP table", collectionText(device)],
      ]),
      audit.tables.findings
        .filter(({ aDevice, aPort }) => aDevice === device.name && !aPort)
        .map(findingCard),
      faceplates(audit, { devices: [device.name], steps, width, whole: true }),
      recheckDevices(audit, "Re-check this device", [id]),
      detailWork(audit, `device work ${id}`, tasks),
      detailCables(audit, `device ${id}`, audit.cablesOf([id])),
    ],
  };
}

/**
 * @param {Audit} audit
 * @param {string} rack
 * @param {number[]} devices
 * @returns {Detail}
 */
function rackDetail(audit, rack, devices) {
  const tasks = audit.tasksAt(devices);
  return {
    title: `Rack ${rack}`,
    body: [
      elevation(audit, rack),
      recheckDevices(audit, "Re-check this rack", devices),
      detailWork(audit, `rack work ${rack}`, tasks),
      detailCables(audit, `rack ${rack}`, audit.cablesOf(devices)),
    ],
  };
}

/**
 * @param {Audit} audit
 * @param {import("./model.js").Task} task
 * @param {number} width
 * @returns {Detail}
 */
function repairDetail(audit, task, width) {
  const holder = html("ol", { class: "drawn-steps" });
  const more = pagedInto(
    { key: `drawn ${task.key}`, holder, items: task.steps, page: 6 },
    (step) => {
      const picture = { devices: [step.aDevice, step.bDevice], steps: [step], width, whole: false };
      return html("li", {}, stepLine(audit, step), !step.proven && faceplates(audit, picture));
    },
  );
  const [previous, next] = [audit.tasks[task.number - 2], audit.tasks[task.number]];
  return {
    title: `Repair ${task.number} of ${audit.tasks.length}`,
    body: [
      html("h3", {}, task.summary),
      html(
        "p",
        { class: "tags" },
        progressBadge(task),
        html("span", { class: "quiet" }, impactText(task)),
      ),
      holder,
      more,
      html(
        "div",
        { class: "actions" },
        previous && detailLink({ repair: previous.key }, "Previous"),
        next && detailLink({ repair: next.key }, "Next"),
        recheckControl(audit, "Re-check", { repairs: [task.key] }),
      ),
      detailCables(audit, `repair ${task.key}`, task.cables),
    ],
  };
}

/**
 * @param {Audit} audit
 * @param {URLSearchParams} target as detailUrl writes it
 * @param {number} width of the panel's content, in pixels
 * @returns {Promise<Detail>}
 */
export async function detailOf(audit, target, width) {
  const deviceName = target.get("device") ?? "";
  const [port] = audit.findPorts(deviceName, target.get("port") ?? "");
  if (port !== undefined) return portDetail(audit, port);
  const device = audit.deviceNamed.get(deviceName);
  if (device !== undefined) return deviceDetail(audit, device, width);
  const rack = target.get("rack") ?? "";
  const members = audit.racks.get(rack);
  if (members) return rackDetail(audit, rack, members);
  const task = audit.tasks.find(({ key }) => key === target.get("repair"));
  if (task) return repairDetail(audit, task, width);
  const cables = (target.get("cables")?.split(" ") ?? [])
    .map(Number)
    .filter((id) => audit.cables[id]);
  if (cables.length === 1) return portDetail(audit, audit.cables[cables[0]].a);
  if (cables.length > 1)
    return {
      title: countOf(cables.length, "cable"),
      body: [cableList(audit, `cell ${cables[0]}`, cables)],
    };
  const why = target.has("repair")
    ? "This repair is no longer in the work order, or has new steps."
    : "This audit has nothing of that name.";
  return { title: "Not here", body: [html("p", {}, why)] };
}
