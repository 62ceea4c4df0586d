#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>

struct zip;

namespace zaudit {

/// The zip archive of XML parts that an xlsx file is. Its methods throw Error.
class XlsxPackage {
 public:
  /// `bytes` must outlive it.
  XlsxPackage(std::string_view file, std::string_view bytes);

  /// Unpacks a part, within limits on each part and on all together.
  std::optional<std::string> part(const std::string& name);

  /// Visits the elements called `item` in a part's XML. It parses a batch at a time, so memory
  /// does not grow with their number. They must be siblings.
  void for_each(std::string_view xml, std::string_view item,
                const std::function<void(pugi::xml_node)>& visit) const;

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  std::string_view file_;
  std::shared_ptr<zip> archive_;
  size_t packed_;
  size_t unpacked_ = 0;
};

// These go by local names, as some programs write <x:row> and others <row>.
bool is_element(pugi::xml_node node, std::string_view name);
pugi::xml_node child_element(pugi::xml_node node, std::string_view name);
std::string_view attribute_text(pugi::xml_node node, std::string_view name);

}  // namespace zaudit
