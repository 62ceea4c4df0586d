// Reads the packed audit, draws the page, and keeps it in step with the address and the server.
import { cablesSection } from "./cables.js";
import { detailOf } from "./details.js";
import { byId, html } from "./elements.js";
import { fabricSection } from "./fabric.js";
import { findingsSection } from "./findings.js";
import { chosenFilters, paper } from "./lists.js";
import { followServer } from "./live.js";
import { readAudit } from "./model.js";
import { racksSection } from "./racks.js";
import { searchSection } from "./search.js";
import { trendSection } from "./trend.js";
import { verdictSection } from "./verdict.js";
import { workOrderSection } from "./work_order.js";

const PAPER_PIXELS = 700;
const NARROWEST_PIXELS = 260;

const reportElement = byId("report");
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const panel = /** @type {HTMLDialogElement} */ (byId("detail"));
let shownAudit = await readAudit(
  byId("packed-audit").textContent ?? "",
  byId("packed-evidence").textContent ?? "",
);
let drawnWidth = 0;
/** The place among the report's controls to which the focus returns from the panel. */
let panelOpener = -1;

/** @param {HTMLElement} element */
function contentWidth(element) {
  return Math.max(
    NARROWEST_PIXELS,
    element.clientWidth - 2 * parseFloat(getComputedStyle(element).paddingLeft),
  );
}

/** @param {HTMLElement} holder */
function controlsOf(holder) {
  return /** @type {HTMLElement[]} */ ([
    ...holder.querySelectorAll("a, button, input, select, [data-focus]"),
  ]);
}

/**
 * Replaces an element's content, and keeps the keyboard's place in it.
 * @param {HTMLElement} holder
 * @param {import("./elements.js").Child[]} content
 */
function refill(holder, content) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const place = controlsOf(holder).indexOf(focused);
  holder.replaceChildren(...html("div", {}, ...content).childNodes);
  if (place < 0) return;
  const controls = controlsOf(holder);
  const same = controls.find(
    (control) => focused.dataset.focus && control.dataset.focus === focused.dataset.focus,
  );
  (same ?? controls[place])?.focus({ preventScroll: true });
}

/** @param {State} state */
function showCablesIn(state) {
  chosenFilters.set("cables", state);
  drawReport();
  byId("cables").scrollIntoView();
  /** @type {HTMLElement} */ (byId("cables").querySelector("[aria-pressed=true]")).focus({
    preventScroll: true,
  });
}

function drawReport() {
  const audit = shownAudit;
  const query = searchBox.value.trim();
  document.title = `${audit.summary.plan}: ${audit.summary.verdict} - zaudit`;
  if (query) return refill(reportElement, [searchSection(audit, query)]);
  drawnWidth = paper.printing ? PAPER_PIXELS : contentWidth(reportElement);
  const sections = [
    workOrderSection(audit),
    fabricSection(audit, drawnWidth),
    racksSection(audit, drawnWidth),
    cablesSection(audit),
    findingsSection(audit),
    trendSection(audit, drawnWidth),
  ];
  const footer = html("footer", { class: "quiet" }, `zaudit ${audit.summary.version}`);
  refill(reportElement, [verdictSection(audit, showCablesIn), sections, footer]);
  refill(
    byId("sections"),
    sections.map((part) => part && html("a", { href: `#${part.id}` }, part.dataset.title)),
  );
}

async function drawPanel() {
  const address = location.hash;
  const audit = shownAudit;
  if (!address.includes("=")) return panel.close();
  if (!panel.open) {
    panelOpener = controlsOf(reportElement).indexOf(
      /** @type {HTMLElement} */ (document.activeElement),
    );
    byId("detail-title").textContent = "";
    byId("detail-body").replaceChildren();
    panel.showModal();
  }
  const { title, body } = await detailOf(
    audit,
    new URLSearchParams(address.slice(1)),
    contentWidth(byId("detail-body")),
  );
  if (address !== location.hash || audit !== shownAudit) return;
  byId("detail-title").textContent = title;
  refill(byId("detail-body"), body);
}

function redrawPage(audit = shownAudit) {
  shownAudit = audit;
  drawReport();
  drawPanel();
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
  byId("theme").textContent = dark ? "Light" : "Dark";
}

function listenToBar() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  setTheme(system.matches);
  system.addEventListener("change", () => setTheme(system.matches));
  byId("theme").addEventListener("click", () =>
    setTheme(!document.documentElement.classList.contains("dark")),
  );
  byId("print").addEventListener("click", () => print());

  let typing = 0;
  searchBox.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      drawReport();
      scrollTo(0, 0);
    }, 120);
  });
  byId("bar").addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLAnchorElement) || !searchBox.value) return;
    event.preventDefault();
    const section = event.target.hash.slice(1);
    searchBox.value = "";
    drawReport();
    document.getElementById(section)?.scrollIntoView();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || panel.open || event.target === searchBox) return;
    event.preventDefault();
    searchBox.select();
  });
}

function listenToPanel() {
  addEventListener("hashchange", async () => {
    await drawPanel();
    if (!panel.open) return;
    byId("detail-title").focus();
    panel.scrollTop = 0;
  });
  byId("detail-close").addEventListener("click", () => panel.close());
  panel.addEventListener("click", (event) => {
    if (event.target === panel && event.clientX < panel.getBoundingClientRect().left) panel.close();
  });
  panel.addEventListener("close", () => {
    if (panel.open) return;
    if (location.hash.includes("=")) history.pushState(null, "", location.href.split("#")[0]);
    controlsOf(reportElement)[panelOpener]?.focus({ preventScroll: true });
  });
}

listenToBar();
listenToPanel();
addEventListener("resize", () => {
  if (!paper.printing && !searchBox.value && contentWidth(reportElement) !== drawnWidth)
    redrawPage();
});
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    paper.printing = event === "beforeprint";
    redrawPage();
  });
}
byId("bar").hidden = false;
redrawPage();
// For tests/bench/page.sh.
requestAnimationFrame(() => setTimeout(() => performance.mark("drawn")));
if (!location.hash.includes("=")) document.getElementById(location.hash.slice(1))?.scrollIntoView();
if (shownAudit.live) followServer(shownAudit, redrawPage);
