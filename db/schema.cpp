#include "db/schema.h"

#include <array>

namespace zaudit {
namespace {

// REFERENCES is not enforced, which would slow every insert. Pruning reads it to learn which
// strings are still in use, so a column that holds such an id must declare it.
constexpr std::string_view kFirstSchema = R"sql(
CREATE TABLE strings (id INTEGER PRIMARY KEY, text TEXT NOT NULL, checksum INTEGER NOT NULL);

CREATE TABLE contents (
  id INTEGER PRIMARY KEY,
  digest TEXT NOT NULL,
  string_columns INTEGER NOT NULL, -- a bit for each cell of a row that holds a string's id
  row_count INTEGER NOT NULL,
  cells TEXT NOT NULL,
  UNIQUE (digest, string_columns)
);

CREATE TABLE snapshots (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  stored_at INTEGER NOT NULL,
  source TEXT NOT NULL,
  scope_text TEXT NOT NULL,
  whole INTEGER NOT NULL,
  device_count INTEGER NOT NULL
);

CREATE TABLE scopes (
  snapshot INTEGER REFERENCES snapshots,
  position INTEGER,
  device INTEGER REFERENCES strings,
  PRIMARY KEY (snapshot, position)
) WITHOUT ROWID;

CREATE TABLE reports (
  snapshot INTEGER REFERENCES snapshots,
  position INTEGER,
  device INTEGER REFERENCES strings,
  own_name INTEGER REFERENCES strings,
  chassis_id INTEGER REFERENCES strings,
  platform INTEGER REFERENCES strings,
  uptime_seconds INTEGER,
  PRIMARY KEY (snapshot, position)
) WITHOUT ROWID;

CREATE TABLE captures (
  snapshot INTEGER REFERENCES snapshots,
  report INTEGER,
  kind TEXT,
  content INTEGER REFERENCES contents,
  ages TEXT,
  state INTEGER REFERENCES strings,
  cause INTEGER REFERENCES strings,
  reason INTEGER REFERENCES strings,
  source INTEGER REFERENCES strings,
  format INTEGER REFERENCES strings,
  captured_at INTEGER,
  PRIMARY KEY (snapshot, report, kind)
) WITHOUT ROWID;

CREATE TABLE readings (
  snapshot INTEGER REFERENCES snapshots,
  report INTEGER,
  position INTEGER,
  sampled_at INTEGER,
  crc_errors INTEGER,
  fec_corrected INTEGER,
  fec_uncorrectable INTEGER,
  link_changes INTEGER,
  seconds_since_change INTEGER,
  rx_bytes INTEGER,
  tx_bytes INTEGER,
  pre_fec_ber REAL,
  rx_power_dbm TEXT,
  PRIMARY KEY (snapshot, report, position)
) WITHOUT ROWID;

CREATE TABLE plans (
  id INTEGER PRIMARY KEY,
  digest TEXT NOT NULL UNIQUE,
  settings TEXT NOT NULL,
  devices INTEGER REFERENCES contents,
  cables INTEGER REFERENCES contents
);

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  snapshot INTEGER NOT NULL, -- it may have been pruned
  plan INTEGER NOT NULL REFERENCES plans,
  plan_source TEXT NOT NULL,
  checked_at INTEGER NOT NULL,
  evidence_at INTEGER NOT NULL,
  whole INTEGER NOT NULL,
  scope_text TEXT NOT NULL,
  acceptance INTEGER NOT NULL,
  verdict TEXT NOT NULL,
  webhook TEXT NOT NULL,
  planned INTEGER NOT NULL,
  ok INTEGER NOT NULL,
  miscabled INTEGER NOT NULL,
  missing INTEGER NOT NULL,
  unverified INTEGER NOT NULL,
  pending INTEGER NOT NULL,
  extra INTEGER NOT NULL,
  ignored INTEGER NOT NULL,
  both_ends INTEGER NOT NULL,
  errors INTEGER NOT NULL,
  warnings INTEGER NOT NULL,
  findings INTEGER REFERENCES contents
);

CREATE VIEW sighting_rows AS SELECT c.id AS content, r.key AS position,
  json_extract(r.value, '$[0]') AS port, json_extract(r.value, '$[1]') AS chassis_id,
  json_extract(r.value, '$[2]') AS chassis_subtype, json_extract(r.value, '$[3]') AS port_id,
  json_extract(r.value, '$[4]') AS port_subtype, json_extract(r.value, '$[5]') AS system_name,
  json_extract(r.value, '$[6]') AS system_description,
  json_extract(r.value, '$[7]') AS port_description,
  json_extract(r.value, '$[8]') AS management_address, json_extract(r.value, '$[9]') AS name_cut,
  json_extract(r.value, '$[10]') AS port_id_cut, json_extract(r.value, '$[11]') AS ttl,
  json_extract(r.value, '$[12]') AS max_frame_size, json_extract(r.value, '$[13]') AS vlan,
  json_extract(r.value, '$[14]') AS pfc_priorities
FROM contents c, json_each(c.cells) r;

CREATE VIEW port_rows AS SELECT c.id AS content, r.key AS position,
  json_extract(r.value, '$[0]') AS name, json_extract(r.value, '$[1]') AS alias,
  json_extract(r.value, '$[2]') AS description, json_extract(r.value, '$[3]') AS mac,
  json_extract(r.value, '$[4]') AS driver, json_extract(r.value, '$[5]') AS pci_address,
  json_extract(r.value, '$[6]') AS rdma_name, json_extract(r.value, '$[7]') AS fec,
  json_extract(r.value, '$[8]') AS module_vendor, json_extract(r.value, '$[9]') AS module_part,
  json_extract(r.value, '$[10]') AS module_serial, json_extract(r.value, '$[11]') AS kind,
  json_extract(r.value, '$[12]') AS enabled, json_extract(r.value, '$[13]') AS link_up,
  json_extract(r.value, '$[14]') AS lldp_enabled, json_extract(r.value, '$[15]') AS module_present,
  json_extract(r.value, '$[16]') AS if_index, json_extract(r.value, '$[17]') AS speed_mbps,
  json_extract(r.value, '$[18]') AS mtu, json_extract(r.value, '$[19]') AS rx_low_alarm_dbm,
  json_extract(r.value, '$[20]') AS rx_high_alarm_dbm
FROM contents c, json_each(c.cells) r;

CREATE VIEW pci_rows AS SELECT c.id AS content, r.key AS position,
  json_extract(r.value, '$[0]') AS kind, json_extract(r.value, '$[1]') AS address,
  json_extract(r.value, '$[2]') AS bridges, json_extract(r.value, '$[3]') AS model,
  json_extract(r.value, '$[4]') AS netdevs, json_extract(r.value, '$[5]') AS rdma_name,
  json_extract(r.value, '$[6]') AS firmware, json_extract(r.value, '$[7]') AS nearest_gpus,
  json_extract(r.value, '$[8]') AS gpu_index, json_extract(r.value, '$[9]') AS numa_node,
  json_extract(r.value, '$[10]') AS link_gts, json_extract(r.value, '$[11]') AS max_link_gts,
  json_extract(r.value, '$[12]') AS link_width, json_extract(r.value, '$[13]') AS max_link_width
FROM contents c, json_each(c.cells) r;

CREATE VIEW planned_cable_rows AS SELECT c.id AS content, r.key AS position,
  json_extract(r.value, '$[0]') AS a_device, json_extract(r.value, '$[1]') AS a_port,
  json_extract(r.value, '$[2]') AS b_device, json_extract(r.value, '$[3]') AS b_port,
  json_extract(r.value, '$[4]') AS speed_mbps, json_extract(r.value, '$[5]') AS label
FROM contents c, json_each(c.cells) r;

CREATE VIEW finding_rows AS SELECT c.id AS content, r.key AS position,
  json_extract(r.value, '$[0]') AS id, json_extract(r.value, '$[1]') AS rule,
  json_extract(r.value, '$[2]') AS severity, json_extract(r.value, '$[3]') AS a_device,
  json_extract(r.value, '$[4]') AS a_port, json_extract(r.value, '$[5]') AS b_device,
  json_extract(r.value, '$[6]') AS b_port, json_extract(r.value, '$[7]') AS message,
  json_extract(r.value, '$[8]') AS planned, json_extract(r.value, '$[9]') AS waived,
  json_extract(r.value, '$[10]') AS seen, json_extract(r.value, '$[11]') AS first_seen,
  json_extract(r.value, '$[12]') AS evidence
FROM contents c, json_each(c.cells) r;

CREATE VIEW device_tables AS SELECT d.snapshot,
  (SELECT text FROM strings WHERE id = d.device) AS device,
  c.kind,
  (SELECT text FROM strings WHERE id = c.state) AS state,
  (SELECT text FROM strings WHERE id = c.cause) AS cause,
  (SELECT text FROM strings WHERE id = c.reason) AS reason,
  (SELECT text FROM strings WHERE id = c.source) AS source,
  (SELECT text FROM strings WHERE id = c.format) AS format,
  c.captured_at, d.uptime_seconds,
  coalesce((SELECT row_count FROM contents WHERE id = c.content), 0) AS row_count
FROM reports d JOIN captures c ON c.snapshot = d.snapshot AND c.report = d.position;

CREATE VIEW neighbors AS SELECT d.snapshot,
  (SELECT text FROM strings WHERE id = d.device) AS device,
  (SELECT text FROM strings WHERE id = r.port) AS port,
  (SELECT text FROM strings WHERE id = r.chassis_id) AS remote_chassis_id,
  (SELECT text FROM strings WHERE id = r.chassis_subtype) AS remote_chassis_subtype,
  (SELECT text FROM strings WHERE id = r.port_id) AS remote_port_id,
  (SELECT text FROM strings WHERE id = r.port_subtype) AS remote_port_subtype,
  (SELECT text FROM strings WHERE id = r.system_name) AS remote_system,
  (SELECT text FROM strings WHERE id = r.system_description) AS remote_system_description,
  (SELECT text FROM strings WHERE id = r.port_description) AS remote_port_description,
  (SELECT text FROM strings WHERE id = r.management_address) AS remote_management_address,
  r.name_cut, r.port_id_cut, r.ttl, r.max_frame_size, r.vlan, r.pfc_priorities,
  json_extract(c.ages, '$[' || r.position || ']') AS age_seconds, c.captured_at
FROM reports d JOIN captures c ON c.snapshot = d.snapshot AND c.report = d.position
JOIN sighting_rows r ON c.kind = 'neighbors' AND r.content = c.content;

CREATE VIEW ports AS SELECT d.snapshot,
  (SELECT text FROM strings WHERE id = d.device) AS device,
  (SELECT text FROM strings WHERE id = r.name) AS port,
  (SELECT text FROM strings WHERE id = r.alias) AS alias,
  (SELECT text FROM strings WHERE id = r.description) AS description,
  (SELECT text FROM strings WHERE id = r.mac) AS mac,
  (SELECT text FROM strings WHERE id = r.driver) AS driver,
  (SELECT text FROM strings WHERE id = r.pci_address) AS pci_address,
  (SELECT text FROM strings WHERE id = r.rdma_name) AS rdma_name,
  (SELECT text FROM strings WHERE id = r.fec) AS fec,
  (SELECT text FROM strings WHERE id = r.module_vendor) AS module_vendor,
  (SELECT text FROM strings WHERE id = r.module_part) AS module_part,
  (SELECT text FROM strings WHERE id = r.module_serial) AS module_serial,
  (SELECT text FROM strings WHERE id = r.kind) AS kind,
  r.enabled, r.link_up, r.lldp_enabled, r.module_present, r.if_index, r.speed_mbps, r.mtu,
  r.rx_low_alarm_dbm, r.rx_high_alarm_dbm,
  coalesce(m.sampled_at, c.captured_at) AS sampled_at, d.uptime_seconds,
  m.crc_errors, m.fec_corrected, m.fec_uncorrectable, m.link_changes, m.seconds_since_change,
  m.rx_bytes, m.tx_bytes, m.pre_fec_ber, m.rx_power_dbm
FROM reports d JOIN captures c ON c.snapshot = d.snapshot AND c.report = d.position
JOIN port_rows r ON c.kind = 'ports' AND r.content = c.content
LEFT JOIN readings m ON m.snapshot = d.snapshot AND m.report = d.position
  AND m.position = r.position;

CREATE VIEW pci_devices AS SELECT d.snapshot,
  (SELECT text FROM strings WHERE id = d.device) AS device,
  (SELECT text FROM strings WHERE id = r.kind) AS kind,
  (SELECT text FROM strings WHERE id = r.address) AS address,
  (SELECT text FROM strings WHERE id = r.bridges) AS bridges,
  (SELECT text FROM strings WHERE id = r.model) AS model,
  (SELECT text FROM strings WHERE id = r.netdevs) AS netdevs,
  (SELECT text FROM strings WHERE id = r.rdma_name) AS rdma_name,
  (SELECT text FROM strings WHERE id = r.firmware) AS firmware,
  (SELECT text FROM strings WHERE id = r.nearest_gpus) AS nearest_gpus,
  r.gpu_index, r.numa_node, r.link_gts, r.max_link_gts, r.link_width, r.max_link_width
FROM reports d JOIN captures c ON c.snapshot = d.snapshot AND c.report = d.position
JOIN pci_rows r ON c.kind = 'pci' AND r.content = c.content;

CREATE VIEW planned_cables AS SELECT p.id AS plan,
  (SELECT text FROM strings WHERE id = r.a_device) AS a_device,
  (SELECT text FROM strings WHERE id = r.a_port) AS a_port,
  (SELECT text FROM strings WHERE id = r.b_device) AS b_device,
  (SELECT text FROM strings WHERE id = r.b_port) AS b_port,
  (SELECT text FROM strings WHERE id = r.label) AS label,
  r.speed_mbps
FROM plans p JOIN planned_cable_rows r ON r.content = p.cables;

CREATE VIEW findings AS SELECT u.id AS run, u.snapshot,
  (SELECT text FROM strings WHERE id = r.id) AS id,
  (SELECT text FROM strings WHERE id = r.rule) AS rule,
  (SELECT text FROM strings WHERE id = r.severity) AS severity,
  (SELECT text FROM strings WHERE id = r.a_device) AS a_device,
  (SELECT text FROM strings WHERE id = r.a_port) AS a_port,
  (SELECT text FROM strings WHERE id = r.b_device) AS b_device,
  (SELECT text FROM strings WHERE id = r.b_port) AS b_port,
  (SELECT text FROM strings WHERE id = r.message) AS message,
  r.waived, r.seen, r.first_seen
FROM runs u JOIN finding_rows r ON r.content = u.findings;
)sql";

}  // namespace

std::span<const std::string_view> migrations() {
  static constexpr std::array kAll{kFirstSchema};
  return kAll;
}

}  // namespace zaudit
