// Finds cables, devices and racks. Every word of a query must match.
import { cableList } from "./cables.js";
import { detailLink, html, section } from "./elements.js";
import { pagedInto } from "./lists.js";
import { badge } from "./marks.js";

/** @typedef {import("./model.js").Audit} Audit */

/**
 * A word that is the whole of some name matches only such names, so that swp1 does not find swp10.
 * @param {string} word in lower case
 * @param {Iterable<string>} names all that it could mean
 * @returns {Set<string>}
 */
function namesMatching(word, names) {
  const partly = [...names].filter((name) => name.toLowerCase().includes(word));
  const wholly = partly.filter((name) => name.length === word.length);
  return new Set(wholly.length > 0 ? wholly : partly);
}

/**
 * @param {Audit} audit
 * @param {string} query
 */
function findMatches(audit, query) {
  const { devices, ports, cables } = audit;
  const portNames = new Set(ports.flatMap(({ name, cage }) => [name, cage]));
  const names = new Set([
    ...audit.deviceNamed.keys(),
    ...audit.racks.keys(),
    ...portNames,
    ...cables.map(({ label }) => label),
  ]);

  /**
   * @param {string} word
   * @returns {{names: Set<string>, fits: (port: Port, label: string) => boolean}}
   */
  const readWord = (word) => {
    const gpu = /^gpu (\d+)$/.exec(word);
    if (gpu)
      return { names: new Set(), fits: (port) => port.gpu >= 0 && port.gpu + 1 === Number(gpu[1]) };
    const found = namesMatching(word, names);
    const colon = word.indexOf(":");
    if (found.size === 0 && colon > 0) {
      const onDevice = namesMatching(word.slice(0, colon), audit.deviceNamed.keys());
      const atPort = namesMatching(word.slice(colon + 1), portNames);
      return {
        names: found,
        fits: (port) =>
          onDevice.has(devices[port.device].name) &&
          (atPort.has(port.name) || atPort.has(port.cage)),
      };
    }
    const onDevice = devices.map(({ name, rack }) => found.has(name) || found.has(rack));
    return {
      names: found,
      fits: (port, label) =>
        onDevice[port.device] || found.has(port.name) || found.has(port.cage) || found.has(label),
    };
  };
  const text = query.toLowerCase().replace(/\s+/g, " ");
  // A name may hold blanks, or start with "rack".
  const words =
    namesMatching(text, names).size > 0
      ? [text]
      : (text.replace(/\brack /g, "").match(/gpu \d+\b|\S+/g) ?? []);
  const terms = words.map(readWord);
  /** @param {string} name */
  const named = (name) => terms.some((term) => term.names.has(name));
  return {
    racks: [...audit.racks.keys()].filter(named),
    devices: [...devices.keys()].filter((device) => named(devices[device].name)),
    cables: [...cables.keys()].filter((cable) => {
      const { a, b, label } = cables[cable];
      return terms.every(({ fits }) => fits(ports[a], label) || fits(ports[b], label));
    }),
  };
}

/**
 * @param {Audit} audit
 * @param {string} query
 */
export function searchSection(audit, query) {
  const { racks, devices, cables } = findMatches(audit, query);
  const places = [
    ...racks.map((rack) => () => detailLink({ rack }, `Rack ${rack}`)),
    ...devices.map((device) => () => {
      const { name } = audit.devices[device];
      return detailLink({ device: name }, badge(audit.deviceStates[device], name));
    }),
  ];
  const holder = html("ul", { class: "places" });
  const more = pagedInto({ key: `places ${query}`, holder, items: places, page: 12 }, (link) =>
    html("li", {}, link()),
  );
  const nothing = places.length + cables.length === 0;
  return section(
    "results",
    `Search: ${query}`,
    nothing &&
      html(
        "p",
        {},
        "Nothing matches. Try a device, DEVICE:PORT, GPU 17, a rack or a cable's label.",
      ),
    holder,
    more,
    cableList(audit, `search ${query}`, cables),
  );
}
