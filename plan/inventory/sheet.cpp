#include "plan/inventory/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/strings.h"
#include "io/table.h"
#include "model/infiniband/guid.h"
#include "plan/lists/cell_values.h"
#include "plan/lists/columns.h"

namespace zaudit {
namespace {

// The likeliest first.
constexpr std::string_view kMachineNameKeys =
    "device devicename hostname host servername nodename name server node switchname switch "
    "systemname 主机名 设备名称 设备";
constexpr std::string_view kMachineSerialKeys =
    "systemserial systemserialnumber systemsn serverserial serverserialnumber serversn "
    "deviceserial deviceserialnumber devicesn hostserial nodeserial switchserial servicetag serial "
    "serialnumber serialno serialnum sn chassisserial chassisserialnumber chassissn productserial "
    "productserialnumber productsn 序列号 整机序列号 设备序列号 服务器序列号";
constexpr std::string_view kMachinePortKeys =
    "port portname interface interfacename ifname netdev nicport nic adapter hca 端口 接口 网口";

enum class AddressKind : uint8_t { mac, guid, either };

struct AddressColumn {
  size_t column = 0;
  Text port;  // empty where the row's port column gives it, or it is the machine's own
  AddressKind kind = AddressKind::either;
  bool of_row_port = false;
  bool sure = false;  // its heading says so, and any other value in it is a mistake
};

struct InventoryColumns {
  size_t name = kNoColumn;
  size_t serial = kNoColumn;
  size_t port = kNoColumn;
  std::vector<AddressColumn> addresses;
};

/// "eth0 MAC address", "MAC (eth0)", "eth0_mac" and "eth0MAC" all give the port eth0.
AddressColumn address_column(std::string_view heading, size_t index) {
  AddressColumn column{.column = index};
  std::string rest(heading);
  const auto take = [&](std::string_view word) {
    const size_t at = lower(rest).rfind(word);
    if (at == std::string::npos) return false;
    const size_t end = at + word.size();
    // As in "Machine".
    if (end < rest.size() && is_letter(rest[end]) && !lower(rest.substr(end)).starts_with("addr")) {
      return false;
    }
    rest.erase(at, word.size());
    return true;
  };
  const bool mac = take("macs") || take("mac");
  const bool guid = take("guids") || take("guid");
  column.sure = mac || guid;
  if (mac != guid) column.kind = mac ? AddressKind::mac : AddressKind::guid;
  for (const char* word : {"addresses", "address", "addr", "地址"}) {
    if (column.sure) take(word);
  }
  constexpr const char* kFiller = " \t\r\n_-:.,/()[]#";
  rest.erase(rest.find_last_not_of(kFiller) + 1);
  rest.erase(0, rest.find_first_not_of(kFiller));
  const std::string key = header_key(rest);
  const auto is_one_of = [&](std::string_view words) {
    return std::ranges::count(split_words(words), key) > 0;
  };
  column.of_row_port = key.empty() || is_one_of("port nic interface permanent perm ethernet hw");
  if (!column.of_row_port && !is_one_of("base system sys chassis chassisid node switch device")) {
    column.port = rest;
  }
  return column;
}

std::optional<HardwareAddress> listed_hardware_address(std::string_view text, AddressKind kind,
                                                       bool sure) {
  if (kind != AddressKind::guid) {
    std::string digits(text.starts_with("0x") && text.size() == 14 ? text.substr(2) : text);
    // A spreadsheet takes a MAC without letters for a number, and drops its leading zeros.
    const bool is_number = std::ranges::all_of(digits, is_digit);
    if (sure && is_number && digits.size() >= 8 && digits.size() < 12) {
      digits.insert(0, 12 - digits.size(), '0');
    }
    // Under any other heading, twelve digits are more likely an order number or a serial.
    const auto mac = sure || digits.size() > 12 ? parse_mac(digits) : std::nullopt;
    if (mac) return HardwareAddress{*mac};
  }
  // Vendors put a GUID under "MAC" for an InfiniBand port.
  constexpr size_t kGuidDigits = 16;
  const bool plain = text.starts_with("0x") || text.size() > kGuidDigits;
  if (kind == AddressKind::guid || plain || (sure && text.size() == kGuidDigits)) {
    if (const auto guid = parse_guid(text)) return HardwareAddress{*guid, {}, true};
  }
  const auto mac = kind == AddressKind::guid ? parse_mac(text) : std::nullopt;
  return mac ? std::optional(HardwareAddress{*mac}) : std::nullopt;
}

class InventorySheetReader {
 public:
  InventorySheetReader(std::string file, const Plan& plan, Mistakes& mistakes)
      : file_(std::move(file)), mistakes_(mistakes) {
    for (const Port& port : plan.ports) planned_ports_.insert(port.name);
  }

  void read_row(const SheetRow& row) {
    if (row.sheet != sheet_) columns_.reset();
    sheet_ = row.sheet;
    if (row.text(0).starts_with('#') && columns_) return;
    if (auto header = read_header(row)) {
      columns_ = std::move(header);
      headed_ = true;
      above_ = {};
    } else if (columns_) {
      read_machine(row);
    }
  }

  std::vector<InventoryRow> finish() {
    if (!headed_) {
      throw Error(file_, "",
                  "found no header with `device` or `serial`, and a `mac`, a `guid` or a column "
                  "for each port");
    }
    return std::move(rows_);
  }

 private:
  std::optional<InventoryColumns> read_header(const SheetRow& row) const {
    for (const SheetCell& cell : row.cells) {
      if (parse_mac(cell.text)) return std::nullopt;
    }
    const std::vector<std::string> keys = header_keys(row);
    InventoryColumns columns{column_headed(keys, kMachineNameKeys),
                             column_headed(keys, kMachineSerialKeys),
                             column_headed(keys, kMachinePortKeys)};
    if (columns.name == kNoColumn && columns.serial == kNoColumn) return std::nullopt;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (i == columns.name || i == columns.serial || i == columns.port || keys[i].empty())
        continue;
      AddressColumn& column = columns.addresses.emplace_back(address_column(row.text(i), i));
      column.sure = column.sure || planned_ports_.contains(column.port) ||
                    planned_ports_.contains(lower(column.port));
    }
    const bool sure = (columns.name != kNoColumn && columns.serial != kNoColumn) ||
                      std::ranges::any_of(columns.addresses, &AddressColumn::sure);
    // Below a header, a row such as "server, R12" is data.
    if (!sure && (columns_ || columns.addresses.empty())) return std::nullopt;
    return columns;
  }

  void read_machine(const SheetRow& row) {
    InventoryRow read{std::string(unless_placeholder(row.text(columns_->name))),
                      std::string(row.text(columns_->serial)),
                      {},
                      row.place()};
    const bool blank_key = row.text(columns_->name).empty() && read.serial.empty();
    if (serial_key(read.serial).empty()) read.serial.clear();
    const Text port = names_.intern(unless_placeholder(row.text(columns_->port)));
    for (const AddressColumn& column : columns_->addresses) {
      read_addresses(row, column, column.of_row_port ? port : column.port, read.addresses);
    }
    // With a row a port, a machine is often named on its first row alone.
    if (blank_key && !port.empty() && above_.ports.insert(port).second) {
      read.name = above_.name;
      read.serial = above_.serial;
    } else if (!blank_key && (read.name != above_.name || read.serial != above_.serial)) {
      above_ = {read.name, read.serial, {port}};
    } else if (blank_key && !port.empty()) {
      above_ = {};
    } else {
      above_.ports.insert(port);
    }
    if (!read.name.empty() || !read.serial.empty()) {
      rows_.push_back(std::move(read));
    } else if (!read.addresses.empty()) {
      mistakes_.add({Severity::warning, "no-owner", file_, row.place(),
                     "this row has an address, but no device or serial"});
    }
  }

  void read_addresses(const SheetRow& row, const AddressColumn& column, const Text& port,
                      std::vector<HardwareAddress>& addresses) {
    const std::string_view text = unless_placeholder(row.text(column.column));
    const bool single = listed_hardware_address(text, column.kind, column.sure).has_value();
    for (const std::string& item : single ? std::vector{std::string(text)} : cell_items(text)) {
      std::optional<HardwareAddress> address =
          listed_hardware_address(item, column.kind, column.sure);
      constexpr Mac kBroadcast = 0xffffffffffff;
      if (address && address->value != 0 && address->value != kBroadcast) {
        address->port = port;
        addresses.push_back(std::move(*address));
      } else if (!address && column.sure) {
        return refuse_cell(row, column);
      }
    }
  }

  void refuse_cell(const SheetRow& row, const AddressColumn& column) {
    const std::string_view text = row.text(column.column);
    const bool rounded = parse_decimal(text) && contains(lower(text), "e+");
    mistakes_.add({Severity::error, "bad-mac", file_, row.place(column.column),
                   fmt::format("\"{}\" is not a {}{}", printable(text.substr(0, 60)),
                               column.kind == AddressKind::guid ? "GUID" : "MAC address",
                               rounded ? ". A spreadsheet took it for a number: format the column "
                                         "as text, and enter it again"
                                       : "")});
  }

  struct NamedAbove {
    std::string name;
    std::string serial;
    std::set<Text> ports;
  };

  std::string file_;
  Mistakes& mistakes_;
  std::set<Text> planned_ports_;
  TextPool names_;
  std::string sheet_;
  std::optional<InventoryColumns> columns_;
  bool headed_ = false;
  NamedAbove above_;
  std::vector<InventoryRow> rows_;
};

}  // namespace

std::vector<InventoryRow> read_inventory_sheet(const NamedFile& file, const Plan& plan,
                                               Mistakes& mistakes) {
  InventorySheetReader reader(file.path.string(), plan, mistakes);
  read_table(file.path.string(), read_named_file(file, mistakes),
             [&](const SheetRow& row) { reader.read_row(row); });
  return reader.finish();
}

}  // namespace zaudit
