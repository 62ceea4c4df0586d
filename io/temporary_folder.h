#pragma once

#include <filesystem>

namespace zaudit {

/// A new folder that only this user may enter, and that is removed with all it holds.
class TemporaryFolder {
 public:
  /// In the system's temporary folder, or in `parent`. Throws Error.
  TemporaryFolder();
  explicit TemporaryFolder(const std::filesystem::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace zaudit
