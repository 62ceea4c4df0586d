#include "plan/lists/cable_list.h"

#include "io/file.h"
#include "model/spelling.h"
#include "plan/lists/formats.h"

namespace zaudit {

bool is_cable_list(std::string_view text) {
  return text.starts_with("topology:") || contains(text, "\ntopology:");
}

Plan read_cable_list(const ListSource& source, ListPlaces& places, Mistakes& mistakes) {
  ListBuilder builder(source.file, places, mistakes);
  read_table_list(source, read_file(source.file).bytes, builder);
  return builder.finish();
}

}  // namespace zaudit
