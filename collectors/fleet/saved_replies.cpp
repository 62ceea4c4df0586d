#include "collectors/fleet/saved_replies.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/strings.h"
#include "collectors/fleet/more_tables.h"
#include "collectors/fleet/secrets.h"
#include "collectors/parse/dump.h"

namespace zaudit {
namespace {

namespace fs = std::filesystem;

// Lists the files of the last save, which the next one may remove. Importing skips hidden files.
constexpr const char* kSavedList = ".saved";
constexpr const char* kSavedNotes = "lldp-status.json";

const char* reply_extension(std::string_view bytes) {
  bytes = trim(bytes);
  if (bytes.starts_with('{') || bytes.starts_with('[')) return ".json";
  if (bytes.starts_with('<')) return ".xml";
  return bytes.starts_with("1.0.8802.") || bytes.starts_with("1.3.6.1.") ? ".snmprec" : ".txt";
}

void remove_earlier_replies(const fs::path& folder) {
  std::error_code absent;
  if (!exists(folder / kSavedList, absent)) return;
  const std::string names = read_file(folder / kSavedList).bytes;
  for (const std::string_view name : split_lines(names)) {
    if (!name.empty() && !contains(name, "/")) fs::remove(folder / name, absent);
  }
}

void make_private_folders(const fs::path& folder) {
  std::error_code error;
  if (folder.empty() || is_directory(folder, error)) return;
  make_private_folders(folder.parent_path());
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    throw Error(folder.string(), "", system_cause(errno));
  }
}

void write_private_file(const fs::path& path, std::string_view content) {
  // Made anew, since others may hold an earlier one open.
  unlink(path.c_str());
  if (!Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR))) {
    throw Error(path.string(), "", "cannot write: " + system_cause(errno));
  }
  write_file(path, content);
}

using SavedFiles = std::vector<std::pair<std::string, std::string_view>>;

fs::path folder_of_device(const fs::path& folder, std::string device) {
  std::ranges::replace(device, '/', '_');
  if (device.starts_with('.')) device.front() = '_';
  return folder / device;
}

void add_reply_file(const Reply& reply, bool used, SavedFiles& files) {
  if (reply.command.name.empty() || trim(reply.bytes).empty()) return;
  // A reply that was not used is kept for people, under an ending that importing skips.
  files.emplace_back(reply.command.name + reply_extension(reply.bytes) + (used ? "" : ".bak"),
                     used ? readable_part(reply) : std::string_view(reply.bytes));
}

void write_saved_files(const fs::path& own, std::string names, const SavedFiles& files,
                       const Secrets& secrets, std::string_view user) {
  for (const auto& [name, bytes] : files) names += name + "\n";
  write_private_file(own / kSavedList, names);
  for (const auto& [name, bytes] : files) {
    write_private_file(own / name, reply_without_secrets(std::string(bytes), secrets, user));
  }
}

/// They stay in one file, since of two lists of failed commands importing may keep only the newer.
std::string notes_of_both_polls(const fs::path& first, const DeviceReport& second,
                                const std::vector<TableKind>& tables) {
  const JsonDocument document(read_file(first).bytes);
  DeviceReport notes;
  read_dump({.json = document.root()}, notes);
  take_more_tables(notes, second, tables);
  return dump_text(notes);
}

}  // namespace

void save_replies(const fs::path& folder, const Fetched& fetched, const ReadReplies& read,
                  const Secrets& secrets, std::string_view user) {
  const fs::path own = folder_of_device(folder, read.report.device.str());
  make_private_folders(own);
  remove_earlier_replies(own);
  const std::string status = dump_text(read.notes);
  SavedFiles files;
  // Where all went well with InfiniBand's tables, there is nothing to add to the replies.
  if (main_status(read.notes).state != TableState::absent ||
      !read.notes.failed_commands.rows.empty() ||
      read.report.neighbors.status.state != TableState::absent) {
    files.emplace_back(kSavedNotes, status);
  }
  for (size_t i = 0; i < fetched.replies.size(); ++i) {
    add_reply_file(fetched.replies[i], read.uses(i), files);
  }
  write_saved_files(own, "", files, secrets, user);
}

void save_more_replies(const fs::path& folder, const Fetched& fetched, const ReadReplies& read,
                       const std::vector<TableKind>& tables, const Secrets& secrets,
                       std::string_view user) {
  const fs::path own = folder_of_device(folder, read.report.device.str());
  SavedFiles files;
  std::string notes;
  if (std::error_code absent; exists(own / kSavedNotes, absent)) {
    notes = notes_of_both_polls(own / kSavedNotes, read.notes, tables);
    files.emplace_back(kSavedNotes, notes);
  }
  for (size_t i = 0; i < fetched.replies.size(); ++i) {
    const Reply& reply = fetched.replies[i];
    if (reply.command.when != When::on_demand) continue;
    add_reply_file(reply, read.uses(i) && !reply.failure, files);
  }
  write_saved_files(own, read_file(own / kSavedList).bytes, files, secrets, user);
}

}  // namespace zaudit
