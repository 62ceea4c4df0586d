#pragma once

#include <filesystem>

#include "collectors/fleet/replies.h"

namespace zaudit {

/// Writes FOLDER/DEVICE/NAME.ext, so that importing FOLDER gives the same report. It replaces what
/// an earlier call left there, and no other file. Secrets are masked, and only this user may read
/// what it makes. Throws Error.
void save_replies(const std::filesystem::path& folder, const Fetched& fetched,
                  const ReadReplies& read, const Secrets& secrets, std::string_view user);
/// Adds a second poll's replies to the commands that are sent on demand, and its failures to
/// those of the first. `tables` are those that it asked for.
void save_more_replies(const std::filesystem::path& folder, const Fetched& fetched,
                       const ReadReplies& read, const std::vector<TableKind>& tables,
                       const Secrets& secrets, std::string_view user);

}  // namespace zaudit
