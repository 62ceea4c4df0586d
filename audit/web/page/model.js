// The audit that the page shows, with the indexes that its parts share.
import { unpackTables } from "./packed.js";

/** @typedef {TaskRow & {number: number, steps: Step[], cables: number[]}} Task */

/**
 * From the least to the most urgent.
 * @type {State[]}
 */
export const STATES = [
  "out-of-scope",
  "ok",
  "pending",
  "unverified",
  "extra",
  "missing",
  "miscabled",
];

/** @type {("miscabled" | "missing" | "extra" | "unverified")[]} */
export const FAULTS = ["miscabled", "missing", "extra", "unverified"];

export const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/** @param {State} state */
export function isFault(state) {
  return STATES.indexOf(state) > STATES.indexOf("pending");
}

/**
 * @param {State} a
 * @param {State} b
 */
export function worseState(a, b) {
  return STATES.indexOf(a) >= STATES.indexOf(b) ? a : b;
}

/**
 * @template Key, Item
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Key} keyOf
 * @returns {Map<Key, Item[]>}
 */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export class Audit {
  /**
   * @param {AuditTables} tables
   * @param {string} packedEvidence
   */
  constructor(tables, packedEvidence) {
    const { devices, ports, cables } = tables;
    this.tables = tables;
    this.summary = tables.summary[0];
    this.devices = devices;
    this.ports = ports;
    this.cables = cables;
    this.packedEvidence = packedEvidence;
    /** @type {Promise<EvidenceTables> | undefined} */
    this.unpackedEvidence = undefined;

    this.deviceNamed = new Map(devices.map((device, id) => [device.name, id]));
    this.portsOf = groupBy(ports.keys(), (port) => ports[port].device);
    this.racks = groupBy(devices.keys(), (device) => devices[device].rack);
    this.racks.delete("");
    this.cableAt = new Int32Array(ports.length).fill(-1);
    /** @type {State[]} the worst state among each device's cables */
    this.deviceStates = devices.map(() => "out-of-scope");
    cables.forEach((cable, id) => {
      for (const end of [cable.a, cable.b]) {
        const device = ports[end].device;
        this.cableAt[end] = id;
        this.deviceStates[device] = worseState(this.deviceStates[device], cable.state);
      }
    });

    /** @type {Task[]} */
    this.tasks = tables.tasks.map((row, at) => ({ ...row, number: at + 1, steps: [], cables: [] }));
    for (const step of tables.steps) this.tasks[step.task].steps.push(step);
    for (const { task, cable } of tables.taskCables) this.tasks[task].cables.push(cable);
  }

  get live() {
    return this.summary.revision !== "";
  }

  evidence() {
    return (this.unpackedEvidence ??= unpackTables(this.packedEvidence));
  }

  /** @param {number} port */
  deviceOf(port) {
    return this.devices[this.ports[port].device];
  }

  /** @param {number} port */
  portName(port) {
    return `${this.deviceOf(port).name}:${this.ports[port].name}`;
  }

  /**
   * @param {number} port
   * @returns {State | undefined} nothing for a spare port
   */
  portState(port) {
    return this.cables[this.cableAt[port]]?.state;
  }

  /**
   * The port of that name, or else the lanes of the cage of that name.
   * @param {string} deviceName
   * @param {string} name
   */
  findPorts(deviceName, name) {
    const all = this.portsOf.get(this.deviceNamed.get(deviceName) ?? -1) ?? [];
    const named = all.filter((port) => this.ports[port].name === name);
    if (named.length > 0 || name === "") return named;
    return all.filter((port) => this.ports[port].cage === name);
  }

  /** @param {number[]} devices */
  cablesOf(devices) {
    const ports = devices.flatMap((device) => this.portsOf.get(device) ?? []);
    return [...new Set(ports.map((port) => this.cableAt[port]))].filter((cable) => cable >= 0);
  }

  /**
   * The tasks with a step at one of these devices.
   * @param {number[]} devices
   */
  tasksAt(devices) {
    const names = new Set(devices.map((device) => this.devices[device].name));
    return this.tasks.filter((task) =>
      task.steps.some((step) => names.has(step.aDevice) || names.has(step.bDevice)),
    );
  }
}

/**
 * @param {string} packedAudit
 * @param {string} packedEvidence
 */
export async function readAudit(packedAudit, packedEvidence) {
  return new Audit(await unpackTables(packedAudit), packedEvidence);
}
