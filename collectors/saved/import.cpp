#include "collectors/saved/import.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/in_order.h"
#include "base/strings.h"
#include "collectors/parse/read_output.h"
#include "collectors/parse/words.h"
#include "collectors/saved/file_names.h"
#include "collectors/saved/redfish_tree.h"
#include "io/file.h"

namespace zaudit {
namespace {

/// All that is known of one device before its files are read.
struct DeviceFiles {
  std::vector<const SavedFile*> files;
  std::vector<DeviceReport> reports;  // from files that had to be read to learn whose they are
};

struct ImportedDevice {
  DeviceReport report;
  std::vector<std::string> warnings;
};

DeviceReport unreadable_file(const SavedFile& file, std::string reason) {
  DeviceReport report;
  report.neighbors.status = {TableState::failed, FailureCause::unreadable, std::move(reason),
                             file.path.string()};
  return report;
}

/// Throws Error for a long file that starts as no output does, before the rest is read.
FileContent read_unless_foreign(const std::filesystem::path& path) {
  constexpr uintmax_t kAlwaysRead = 16 << 20;
  const auto check_head = [&](std::string_view head) {
    std::error_code error;
    if (file_size(path, error) <= kAlwaysRead || may_open_output(head)) return;
    throw Error(fmt::format("its first MiB holds no prompt and no known output; it starts \"{}\"",
                            printable(head.substr(0, std::min<size_t>(head.find('\n'), 40)))));
  };
  try {
    return read_file(path, check_head);
  } catch (const Error&) {
    if (std::error_code absent; is_directory(path, absent)) return read_redfish_tree(path);
    throw;
  }
}

std::vector<DeviceReport> read_saved_file(const SavedFile& file) {
  FileContent content;
  try {
    content = read_unless_foreign(file.path);
  } catch (const Error& error) {
    std::string_view cause = error.what();
    const std::string prefix = file.path.string() + ": ";
    if (cause.starts_with(prefix)) cause.remove_prefix(prefix.size());
    return {unreadable_file(file, std::string(cause))};
  }
  auto reports =
      read_output(std::move(content.bytes), {file.path.string(), "", content.modified_at});
  for (DeviceReport& report : reports) {
    if (report.own_name.empty()) report.own_name = report.device;
    for (Neighbor& row : report.neighbors.rows) {
      if (row.port.empty()) row.port = file.port;
    }
    // A file of one port is no rival of the next port's.
    const auto is_on_port = [&](const Neighbor& row) { return row.port == file.port; };
    if (!file.port.empty() && report.neighbors.status.state == TableState::complete &&
        std::ranges::all_of(report.neighbors.rows, is_on_port)) {
      report.neighbors.status.scope = TableScope::port;
    }
    std::vector<PortFacts>& ports = report.ports.rows;
    if (ports.size() == 1 && ports[0].name.empty()) ports[0].name = file.port;
  }
  return reports;
}

bool is_same_host(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return equal_ignoring_case(a, b) || lower(b).starts_with(lower(a) + ".");
}

/// One device's part of a file. Other devices' tables must not become its own.
DeviceReport read_part_of(const std::string& device, const SavedFile& file) {
  std::vector<DeviceReport> reports = read_saved_file(file);
  if (reports.size() == 1) return std::move(reports.front());
  std::vector<std::string> names;
  for (DeviceReport& report : reports) {
    if (is_same_host(report.device, device)) return std::move(report);
    if (!report.device.empty()) names.push_back(printable(report.device));
  }
  return unreadable_file(
      file, fmt::format("it holds the output of {}, not of {}", list_of(names), printable(device)));
}

/// Whether its path alone settles whose the file is.
bool is_named_by_path(const SavedFile& file) {
  return file.firm && file.port.empty() &&
         is_among(file.path.extension().string(), ".json .pcap .pcapng .snmprec");
}

/// Whether the content of another file may overrule its path, and so must be read before devices
/// are handed over.
bool is_named_by_content(const SavedFile& file) {
  if (!file.firm || !file.port.empty()) return true;
  std::error_code error;
  if (!std::filesystem::is_regular_file(file.path, error)) return true;  // a pipe reads only once
  try {
    return count_prompted_devices(read_unless_foreign(file.path).bytes) > 0;
  } catch (const Error&) {
    return false;
  }
}

/// Whether a file's name holds the prompt's among other things: 0930_leaf1_before.log.
bool wraps_name(const std::string& file_name, std::string_view prompt) {
  const std::string padded = " " + lower(file_name) + " ";
  const size_t at = padded.find(lower(prompt));
  const auto is_gap = [](char c) { return contains(" _()", std::string_view(&c, 1)); };
  return at != std::string::npos && at > 0 && is_gap(padded[at - 1]) &&
         is_gap(padded[at + prompt.size()]);
}

/// Whether a file that is named like a port, such as rdma01.json, holds a device's whole table.
bool is_device_named_like_port(const SavedFile& file, const Table<Neighbor>& neighbors) {
  const auto is_on_port = [&](const Neighbor& row) { return row.port == file.port; };
  return !file.port.empty() && neighbors.status.state == TableState::complete &&
         !neighbors.rows.empty() && std::ranges::none_of(neighbors.rows, is_on_port);
}

std::vector<DeviceReport> read_and_name(const SavedFile& file, const PlannedName& planned) {
  constexpr std::string_view kFactoryNames = "localhost sonic cumulus switch router ubuntu debian";
  std::vector<DeviceReport> reports = read_saved_file(file);
  for (DeviceReport& report : reports) {
    const Text& stated = report.device.empty() ? report.own_name : report.device;
    const bool is_factory = is_among(lower(stated), kFactoryNames);
    const bool several = reports.size() > 1;
    // A jump host's prompt, or a word in the output, gives way to a planned name in the path.
    const bool gives_way = planned && planned(stated).empty() && !planned(file.device).empty();
    const bool overrules =
        several ? !is_same_host(stated, file.device)
                : !is_factory && !gives_way && (!file.firm || wraps_name(file.device, stated));
    const std::string& by_path =
        is_device_named_like_port(file, report.neighbors) ? file.port : file.device;
    report.device = !stated.empty() && overrules ? stated : Text(by_path);
  }
  return reports;
}

template <class Row>
void intern_rows(Table<Row>& table, TextPool& pool) {
  if (std::exchange(table.shares_texts, true)) return;
  table.rows.shrink_to_fit();
  for (Row& row : table.rows) {
    Row::fields(row, [&]<class Value>(Field field, Value& value) {
      if constexpr (std::is_same_v<Value, Text>) {
        if (!field.is_unique && !value.empty()) value = pool.intern(value);
      } else if constexpr (std::is_same_v<Value, std::vector<Text>>) {
        for (Text& item : value) item = pool.intern(item);
      }
    });
  }
}

/// tcpdump also records what the device sent, which would read as a port that sees itself.
void drop_own_frames(const std::string& device, Table<Neighbor>& neighbors) {
  if (neighbors.status.scope != TableScope::capture) return;
  std::erase_if(neighbors.rows,
                [&](const Neighbor& row) { return is_same_host(row.system_name, device); });
}

ImportedDevice import_device(const std::string& device, DeviceFiles& known, TextPool& pool) {
  std::vector<DeviceReport> reports = std::move(known.reports);
  for (const SavedFile* file : known.files) reports.push_back(read_part_of(device, *file));
  std::vector<TableStatus> troubles;
  for (DeviceReport& report : reports) {
    drop_own_frames(device, report.neighbors);
    for (const auto* status : statuses_of(report)) {
      if (status->state == TableState::failed) troubles.push_back(*status);
    }
    const TableStatus& listed = report.neighbors.status;
    if (listed.state == TableState::complete && !listed.reason.empty()) troubles.push_back(listed);
    if (report.ports.rows.size() == 1 && report.ports.rows[0].name.empty() &&
        report.ports.status.scope == TableScope::port) {
      troubles.push_back(report.ports.status);
    }
  }
  ImportedDevice imported{merge_saved_reports(std::move(reports), std::time(nullptr))};
  imported.report.device = device;
  std::erase_if(imported.report.ports.rows, [](const PortFacts& row) { return row.name.empty(); });
  intern_report(imported.report, pool);
  // The report itself tells of a failed neighbour table, and of failed commands. All else would go
  // unseen.
  const TableStatus& neighbors = imported.report.neighbors.status;
  for (const TableStatus& trouble : troubles) {
    if (neighbors.state == TableState::failed && contains(neighbors.reason, trouble.reason))
      continue;
    if (std::ranges::any_of(imported.report.failed_commands.rows, [&](const FailedCommand& row) {
          return row.reason.view() == trouble.reason;
        })) {
      continue;
    }
    imported.warnings.push_back(printable(fmt::format("{}: {}", trouble.source, trouble.reason)));
  }
  return imported;
}

/// Each worker has one of the pools.
std::map<std::string, DeviceFiles> files_by_device(const ImportRequest& request,
                                                   const std::vector<SavedFile>& files,
                                                   std::vector<TextPool>& pools) {
  std::vector<size_t> doubtful;
  for (size_t i = 0; request.device.empty() && i < files.size(); ++i) {
    if (!is_named_by_path(files[i])) doubtful.push_back(i);
  }
  std::vector<std::vector<DeviceReport>> read(files.size());
  map_in_order<std::vector<DeviceReport>>(
      doubtful.size(), pools.size(),
      [&](size_t turn, unsigned worker) {
        const SavedFile& file = files[doubtful[turn]];
        std::vector<DeviceReport> reports;
        if (is_named_by_content(file)) reports = read_and_name(file, request.planned);
        for (DeviceReport& report : reports) intern_report(report, pools[worker]);
        return reports;
      },
      [&](size_t turn, std::vector<DeviceReport>&& reports) {
        read[doubtful[turn]] = std::move(reports);
      });
  std::map<std::string, DeviceFiles> devices;
  for (size_t i = 0; i < files.size(); ++i) {
    const SavedFile& file = files[i];
    if (read[i].empty()) {
      devices[request.device.empty() ? file.device : request.device].files.push_back(&file);
    }
    for (DeviceReport& report : std::exchange(read[i], {})) {
      if (file.nameless && report.device == file.device && report.neighbors.status.has_rows()) {
        request.warn(printable(
            fmt::format("{}: nothing says whose output this is. Name the file after its device, or "
                        "give --device",
                        file.path.string())));
      }
      devices[report.device.str()].reports.push_back(std::move(report));
    }
  }
  return devices;
}

/// Left alone, glibc hands each file's buffer back to the kernel, and grows its heaps page by page.
class HeapTuning {
 public:
  HeapTuning() {
    mallopt(M_MMAP_THRESHOLD, kLargestKept);
    mallopt(M_TRIM_THRESHOLD, 2 * kLargestKept);
    // A thread's heap is padded only when it is made. A limit on data would count all of it.
    rlimit data{};
    const bool unlimited = getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur == RLIM_INFINITY;
    mallopt(M_TOP_PAD, unlimited ? kWholeHeap : kLargestKept);
  }
  /// With so much padding, no heap would ever be given back.
  ~HeapTuning() { mallopt(M_TOP_PAD, kLargestKept); }

 private:
  static constexpr int kLargestKept = 4 << 20;
  static constexpr int kWholeHeap = 64 << 20;
};

}  // namespace

void intern_report(DeviceReport& report, TextPool& pool) {
  for_each_table([&](TableKind, const auto&, auto member) { intern_rows(report.*member, pool); });
}

void import_outputs(const ImportRequest& request, const ReportSink& sink) {
  const HeapTuning tuning;
  const std::vector<SavedFile> files =
      find_saved_files(request.paths, request.warn, request.planned);
  constexpr unsigned kMostJobs = 64;
  const unsigned jobs = std::clamp(
      request.jobs != 0 ? request.jobs : std::thread::hardware_concurrency(), 1U, kMostJobs);
  std::vector<TextPool> pools(jobs);

  std::map<std::string, DeviceFiles> devices = files_by_device(request, files, pools);
  std::vector<std::pair<const std::string, DeviceFiles>*> order;
  for (auto& entry : devices) order.push_back(&entry);
  std::ranges::stable_sort(order, natural_less,
                           [](const auto* entry) -> std::string_view { return entry->first; });
  request.on_count(order.size());
  map_in_order<ImportedDevice>(
      order.size(), jobs,
      [&](size_t index, unsigned worker) {
        return import_device(order[index]->first, order[index]->second, pools[worker]);
      },
      [&](size_t /*index*/, ImportedDevice&& imported) {
        for (const std::string& warning : imported.warnings) request.warn(warning);
        sink(std::move(imported.report));
      });
}

}  // namespace zaudit
