// What only a served page does: it follows the database, and asks for re-checks.
import { announce, byId, html } from "./elements.js";
import { readAudit } from "./model.js";
import { countOf, timeText } from "./wording.js";

/** @typedef {import("./model.js").Audit} Audit */
/** @typedef {{repairs?: string[], devices?: string[], ports?: string[]}} RecheckRequest */

const POLL_MILLISECONDS = 3000;

/**
 * The last word on each request.
 * @type {Map<string, {text: string, busy?: boolean, failed?: boolean, open?: boolean}>}
 */
const recheckNotes = new Map();

const following = {
  revision: "",
  /** @type {(audit?: Audit) => void} */
  redraw: () => {},
  /** Fetches run one after another, so that an older page never replaces a newer one. */
  queue: Promise.resolve(),
};

/**
 * @param {string} path
 * @param {RequestInit} [request]
 */
async function callServer(path, request) {
  // Unlike the document's own address, `location` holds no user name, which fetch refuses.
  const reply = await fetch(new URL(path, location.origin + location.pathname), request);
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.error);
  return body;
}

/** @param {unknown} error */
function failureText(error) {
  const refused =
    error instanceof Error && !(error instanceof TypeError || error instanceof SyntaxError);
  return refused ? error.message : "the server does not answer";
}

function catchUp() {
  const warning = byId("connection");
  following.queue = following.queue.then(async () => {
    try {
      if ((await callServer("api/status")).revision !== following.revision) {
        const page = await callServer("api/page");
        const audit = await readAudit(page.audit, page.evidence);
        following.revision = audit.summary.revision;
        following.redraw(audit);
      }
      warning.hidden = true;
    } catch (error) {
      warning.textContent = `This page may be out of date: ${failureText(error)}.`;
      warning.hidden = false;
    }
  });
  return following.queue;
}

/**
 * @param {Audit} audit
 * @param {(audit?: Audit) => void} redraw
 */
export async function followServer(audit, redraw) {
  following.revision = audit.summary.revision;
  following.redraw = redraw;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    if (!document.hidden) await catchUp();
  }
}

/**
 * @param {object} outcome
 * @param {string} outcome.checked_at
 * @param {string[]} outcome.answered
 * @param {{device: string, reason: string}[]} outcome.failed
 * @param {number} outcome.open
 */
function outcomeNote({ checked_at, answered, failed, open }) {
  const time = timeText(Date.parse(checked_at) / 1000).slice(11);
  const lines = [`${time}: ${countOf(answered.length, "device")} answered.`];
  if (open > 0)
    lines.push(
      failed.length > 0
        ? "Not proven."
        : "Not mended yet. LLDP can take 30\u00a0s to show a new plug.",
    );
  for (const { device, reason } of failed.slice(0, 3)) lines.push(`${device}: ${reason}.`);
  if (failed.length > 3) lines.push(`${countOf(failed.length - 3, "more device")} did not answer.`);
  return { text: lines.join(" "), failed: failed.length > 0 || open > 0, open: open > 0 };
}

/** @param {string} body */
async function recheck(body) {
  if (recheckNotes.get(body)?.busy) return;
  recheckNotes.set(body, { text: "Asking the devices…", busy: true });
  following.redraw();
  let note;
  try {
    const headers = { "Content-Type": "application/json" };
    note = outcomeNote(await callServer("api/recheck", { method: "POST", headers, body }));
  } catch (error) {
    note = { text: `No re-check: ${failureText(error)}.`, failed: true };
  }
  await catchUp();
  recheckNotes.set(body, note);
  following.redraw();
  announce(note.text);
}

/**
 * @param {Audit} audit
 * @param {string} label
 * @param {RecheckRequest} request
 */
export function recheckControl(audit, label, request) {
  if (!audit.summary.canRecheck) return undefined;
  const body = JSON.stringify(request);
  const proven = audit.tasks.some(
    (task) => task.key === request.repairs?.[0] && task.progress === "proven",
  );
  if (proven && recheckNotes.get(body)?.open) recheckNotes.delete(body);
  const note = recheckNotes.get(body);
  const button = {
    type: "button",
    class: "recheck",
    "data-focus": body,
    "aria-disabled": String(note?.busy ?? false),
    click: () => recheck(body),
  };
  return [
    html("button", button, label),
    note && html("p", { class: note.failed ? "outcome failed" : "outcome" }, note.text),
  ];
}
