#include "collectors/saved/file_names.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <span>

#include "base/error.h"
#include "base/strings.h"
#include "base/text.h"
#include "collectors/parse/port_word.h"
#include "collectors/parse/words.h"
#include "collectors/saved/redfish_tree.h"
#include "io/charset.h"

namespace zaudit {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOutputExtensions =
    "gz json json0 xml txt text log out output kv keyvalue pcap pcapng cap snmprec walk snmpwalk "
    "dump csv ini yaml yml";
constexpr std::string_view kOtherExtensions =
    "md tsv csv yaml yml dot xlsx pdf png jpg html sh py db db-wal db-shm db-journal bak swp";
constexpr std::string_view kOtherStems = "readme license notes faults plan manifest";

// Words that say what a file holds.
constexpr std::string_view kTableWords =
    "lldp lldpd lldpctl lldpcli lldptool neighbor neighbors neighbour neighbours ports interface "
    "interfaces optics transceiver transceivers counters ethtool aliases snmp snmpwalk lspci topo "
    "topology hwloc lstopo redfish mlxlink show display";
// Words that say only that something was saved.
constexpr std::string_view kSavingWords =
    "output outputs out dump dumps log logs session sessions putty screenlog typescript teraterm "
    "capture captures terminal console saved stdin tmp temp data switches devices hosts downloads "
    "desktop documents backup backups before after pre post old new final latest current "
    "result results report audit check today night nightly";
// Words that go with those, but can also be part of a device's name.
constexpr std::string_view kLesserWords =
    "sh ip link links port pci gpu gpus nic nics nvidia smi detail details brief verbose list "
    "table status all json xml version uptime system info int nei fec errors module modules walk "
    "chassis serial entries db config appl eeprom flaps inventory phy serials sysfs";
// Words for what a device forwards by. They too can end a device's name: edge1-bgp.
constexpr std::string_view kForwardingWords =
    "bgp route routes routes6 rule rules rules6 addr address addresses addresses6 arp arpnd nd mac "
    "macs fdb";
// Of all those, the words that with a number after them are a device's name: gpu-01.
constexpr std::string_view kRoleWords = "gpu data db";

enum class NameKind : uint8_t { device, table, saving, port };

struct NameReading {
  NameKind kind = NameKind::device;
  std::string name;
};

std::string_view extension_of(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos || dot == 0 ? std::string_view() : name.substr(dot + 1);
}

std::string stem_of(std::string name) {
  while (is_among(lower(extension_of(name)), kOutputExtensions)) name.resize(name.rfind('.'));
  return name;
}

std::vector<std::string_view> words_of_name(std::string_view name) {
  std::vector<std::string_view> words;
  while (!name.empty()) {
    const size_t end = std::min(name.find_first_of("-_. "), name.size());
    const std::string_view word = name.substr(0, end);
    if (!words.empty() && is_among(lower(words.back()), kRoleWords) &&
        std::ranges::any_of(word, is_digit)) {
      words.back() = {words.back().data(), word.data() + word.size()};
    } else if (end > 0) {
      words.push_back(word);
    }
    name.remove_prefix(std::min(end + 1, name.size()));
  }
  return words;
}

bool is_table_word(std::string_view word) {
  const std::string text = lower(word);
  return is_among(text, kTableWords) || (text.starts_with("lldp") && parse_integer(text.substr(4)));
}

bool is_saving_word(std::string_view word) {
  return is_among(lower(word), kSavingWords);
}

bool is_forwarding_word(std::string_view word) {
  return is_among(lower(word), kForwardingWords);
}

bool is_lesser_word(std::string_view word) {
  return is_among(lower(word), kLesserWords) || is_forwarding_word(word);
}

bool names_no_device(std::string_view word) {
  return std::ranges::all_of(word, is_digit) || is_table_word(word) || is_saving_word(word) ||
         is_lesser_word(word) || is_port_name(word);
}

/// Cuts what is said of the content off a device's name: lldp_leaf1, leaf1-show-lldp-neighbors.
std::string device_among(const std::vector<std::string_view>& words) {
  auto first = words.begin();
  if (is_table_word(*first)) first = std::ranges::find_if_not(words, names_no_device);
  auto last = std::find_if_not(words.rbegin(), words.rend(), names_no_device).base();
  last = std::find_if(last, words.end(), is_table_word);
  // Where only its end has a number, the whole is the name: sw-snmp-1.
  const auto numbered = [](std::string_view word) { return std::ranges::any_of(word, is_digit); };
  if (std::none_of(first, last, numbered) && parse_integer(words.back())) last = words.end();
  return {first->data(), last[-1].data() + last[-1].size()};
}

NameReading read_name(std::string name) {
  static const RE2 kTimeStamp(
      R"([-_. ]20\d\d-?[01]\d-?[0-3]\d(?:[-_T. ]?\d\d(?:[-_:.]?\d\d){1,2}Z?)?$)", RE2::Latin1);
  if (contains(name, "20")) RE2::Replace(&name, kTimeStamp, "");
  if (is_port_name(name)) return {NameKind::port, name};
  const auto words = words_of_name(name);
  if (!std::ranges::all_of(words, names_no_device)) return {NameKind::device, device_among(words)};
  static const RE2 kAddress(R"((\d{1,3}(?:\.\d{1,3}){3}))", RE2::Latin1);
  if (std::string address; RE2::PartialMatch(name, kAddress, &address)) {
    return {NameKind::device, address};
  }
  if (std::ranges::any_of(words, is_table_word)) return {NameKind::table, name};
  if (words.empty() || std::ranges::any_of(words, is_saving_word)) return {NameKind::saving, name};
  return {std::ranges::all_of(words, is_lesser_word) ? NameKind::table : NameKind::device, name};
}

/// The files that were found in one folder.
struct FolderFiles {
  std::set<std::string> names;
  size_t depth = 0;  // below the folder that was named
};

using FoundFiles = std::map<fs::path, FolderFiles>;

class FileWalk {
 public:
  void add(const fs::path& path) {
    std::error_code error;
    const auto status = fs::status(path, error);
    if (error) throw Error(path.string(), "", lower(error.message()));
    if (fs::is_directory(status) && is_redfish_tree(path)) {
      const fs::path tree = fs::absolute(path / "x").lexically_normal().parent_path();
      found[tree.parent_path()].names.insert(tree.filename().string());
    } else if (!fs::is_directory(status)) {
      found[path.parent_path().lexically_normal()].names.insert(path.filename().string());
    } else if (!walk((path / "x").lexically_normal().parent_path(), 0)) {
      throw Error(path.string(), "", "the folder holds no saved output");
    }
  }

  FoundFiles found;
  std::set<std::string> skipped;

 private:
  /// Whether the folder holds any output.
  bool walk(const fs::path& folder, size_t depth) {
    const fs::path opened = folder.empty() ? "." : folder;
    std::error_code error;
    if (!walked_.insert(fs::canonical(opened, error)).second) return true;
    bool any = false;
    std::set<fs::path> folders;
    for (fs::directory_iterator entry(opened, error), end; !error && entry != end;
         entry.increment(error)) {
      const std::string name = entry->path().filename().string();
      std::error_code unknown_type;
      if (name.starts_with('.') || name == "__MACOSX") continue;
      const bool is_folder = entry->is_directory(unknown_type);
      if (is_folder && !is_redfish_tree(entry->path())) {
        folders.insert(folder / name);
      } else if (!is_folder && ((is_other_file(name) && !is_yaml_output(entry->path())) ||
                                (!entry->is_regular_file(unknown_type) && !unknown_type))) {
        skipped.insert(name);
      } else {
        FolderFiles& files = found[folder];
        files.names.insert(name);
        files.depth = depth;
        any = true;
      }
    }
    if (error) throw Error(opened.string(), "", lower(error.message()));
    for (const fs::path& inner : folders) any = walk(inner, depth + 1) || any;
    return any;
  }

  /// Most YAML beside saved output is a plan or a playbook.
  static bool is_yaml_output(const fs::path& path) {
    std::error_code error;
    if (!is_among(path.extension().string(), ".yaml .yml") || !is_regular_file(path, error))
      return false;
    std::string head(size_t{64} << 10, '\0');
    std::ifstream(path).read(head.data(), std::ssize(head));
    head = decode_unicode(std::move(head));
    return contains(head, "chassis-id:") || contains(head, "remote_port:") ||
           (contains(head, "- hostname:") && contains(head, " port:")) ||
           contains(head, "ansible_net_neighbors:");
  }

  static bool is_other_file(const std::string& name) {
    const std::string stem = stem_of(name);
    if (name.ends_with(".csv") && read_name(stem).kind == NameKind::table) return false;
    return name.ends_with('~') || is_among(lower(extension_of(name)), kOtherExtensions) ||
           is_among(lower(stem), kOtherStems);
  }

  std::set<fs::path> walked_;
};

bool is_numbered_name(std::string_view name) {
  return std::ranges::any_of(name, is_digit) && std::ranges::any_of(name, is_letter);
}

/// `uses` counts the folders that have each file name.
void name_files(const fs::path& folder, const FolderFiles& files,
                std::span<const NameReading> readings, const StringMap<size_t>& uses,
                std::vector<SavedFile>& named) {
  std::error_code error;
  const NameReading own = read_name(
      fs::absolute(folder / "x", error).lexically_normal().parent_path().filename().string());
  const auto strangers = std::ranges::count(readings, NameKind::device, &NameReading::kind);
  const auto tables = std::ranges::count(readings, NameKind::table, &NameReading::kind);
  const bool has_name = own.kind == NameKind::device;
  const bool lists_neighbors = std::ranges::any_of(readings, [](const NameReading& file) {
    const std::string name = lower(file.name);
    return file.kind == NameKind::table && (contains(name, "lldp") || contains(name, "neigh"));
  });
  // leaf1/nbrs.json beside leaf2/nbrs.json.
  const bool is_routine = strangers == 1 && is_numbered_name(own.name) &&
                          std::ranges::all_of(files.names, [&](const std::string& name) {
                            return uses.at(name) > 1 && !is_numbered_name(stem_of(name));
                          });
  const bool one_device = has_name && (is_routine || (lists_neighbors && tables >= strangers));
  const bool is_chosen = files.depth > 0 || files.names.size() > 1;

  auto reading = readings.begin();
  for (const std::string& name : files.names) {
    SavedFile file{folder / name, reading->name};
    if (reading->kind == NameKind::port) file.port = reading->name;
    if (reading->kind != NameKind::device || one_device) {
      if (has_name) file.device = own.name;
      if (file.device.empty()) file.device = name;
      file.nameless = !has_name && reading->kind != NameKind::port;
      file.firm = has_name && is_chosen && (one_device || reading->kind != NameKind::saving);
    }
    named.push_back(std::move(file));
    ++reading;
  }
}

/// "leaf1" of leaf1.bgp, leaf1-ip-route and routes_leaf1. Any other name stays whole.
std::string_view without_forwarding_words(std::string_view name) {
  const auto words = words_of_name(name);
  if (words.size() == 1 && words[0] == name) return name;
  const auto tells_content = [](std::string_view word) {
    return is_lesser_word(word) || is_among(lower(word), "ipv4 ipv6 vrf summary");
  };
  auto first = std::ranges::find_if_not(words, tells_content);
  if (first == words.end()) return name;
  auto last = std::find_if_not(words.rbegin(), words.rend(), tells_content).base();
  if (std::none_of(words.begin(), first, is_forwarding_word)) first = words.begin();
  if (std::none_of(last, words.end(), is_forwarding_word)) last = words.end();
  return {first->data(), last[-1].data() + last[-1].size()};
}

/// Such words are cut only where another file is named after the same device.
void join_forwarding_files(std::vector<SavedFile>& files) {
  StringMap<std::set<std::string>> names_of;
  for (const SavedFile& file : files) {
    names_of[std::string(without_forwarding_words(file.device))].insert(file.device);
  }
  for (SavedFile& file : files) {
    std::string device(without_forwarding_words(file.device));
    if (!file.nameless && names_of[device].size() > 1 && !parse_integer(device)) {
      file.device = std::move(device);
    }
  }
}

/// A planned name in a file's name outranks any other word. One in a folder's does too, unless
/// the folder holds files of other planned devices.
void prefer_planned_names(const fs::path& folder, size_t depth,
                          std::span<const NameReading> readings, const PlannedName& planned,
                          std::span<SavedFile> files) {
  std::error_code error;
  fs::path above = fs::absolute(folder / "x", error).lexically_normal().parent_path();
  std::string of_folder;
  for (size_t up = 0; up <= depth && of_folder.empty(); ++up, above = above.parent_path()) {
    of_folder = planned(above.filename().string());
  }
  std::vector<std::string> of_files;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string stem = stem_of(files[i].path.filename().string());
    const NameReading& reading = readings[i];
    // In leaf1.routes, the last word would pass for a domain.
    const std::string bare(without_forwarding_words(reading.name));
    std::string name = planned(reading.name.starts_with(bare + '.') ? bare : reading.name);
    if (name.empty() && reading.name != stem) name = planned(stem);
    if (!name.empty() && name != of_folder) of_folder.clear();
    of_files.push_back(std::move(name));
  }
  for (size_t i = 0; i < files.size(); ++i) {
    SavedFile& file = files[i];
    if (of_files[i].empty() && of_folder.empty()) {
      file.firm = false;
    } else {
      // A prompt may still name another planned device, as in leaf1/putty.log.
      file.firm = !of_files[i].empty() || (file.firm && file.device == of_folder);
      file.device = of_files[i].empty() ? of_folder : of_files[i];
      if (!of_files[i].empty()) file.port.clear();
      file.nameless = false;
    }
  }
}

}  // namespace

std::vector<SavedFile> find_saved_files(const std::vector<fs::path>& paths,
                                        const std::function<void(std::string_view)>& warn,
                                        const PlannedName& planned) {
  FileWalk walk;
  for (const fs::path& path : paths) walk.add(path);
  if (!walk.skipped.empty()) {
    warn(printable(fmt::format("skipped, as not device output: {}",
                               list_of({walk.skipped.begin(), walk.skipped.end()}))));
  }
  std::vector<SavedFile> files;
  StringMap<size_t> uses;
  for (const auto& [folder, found] : walk.found) {
    for (const std::string& name : found.names) ++uses[name];
  }
  for (const auto& [folder, found] : walk.found) {
    std::vector<NameReading> readings;
    for (const std::string& name : found.names) readings.push_back(read_name(stem_of(name)));
    name_files(folder, found, readings, uses, files);
    if (!planned) continue;
    prefer_planned_names(folder, found.depth, readings, planned,
                         std::span(files).last(readings.size()));
  }
  if (!planned) join_forwarding_files(files);
  return files;
}

}  // namespace zaudit
