#include "audit/web/packed_tables.h"

#include <fmt/format.h>
#include <zlib.h>

#include "base/error.h"
#include "base/strings.h"
#include "io/encodings.h"
#include "io/json_output.h"
#include "model/plan/plan.h"

namespace zaudit {
namespace {

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size,
               reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK) {
    throw Error("cannot compress the page's data: out of memory");
  }
  packed.resize(size);
  return packed;
}

}  // namespace

PackedTables::Table& PackedTables::add(std::string_view name) {
  return tables_.emplace_back(*this, name);
}

std::string PackedTables::pack() const {
  std::string json = fmt::format(R"({{"stride":{},"strings":[)", Table::kStride);
  for (uint32_t number = 0; number < strings_.size(); ++number) {
    if (number > 0) json += ',';
    json += json_string(printable(strings_[number]));
  }
  json += R"(],"tables":{)";
  for (const Table& table : tables_) {
    if (&table != &tables_.front()) json += ',';
    json += fmt::format(R"("{}":[)", table.name_);
    for (const Table::Column& column : table.columns_) {
      if (&column != table.columns_.data()) json += ',';
      json += fmt::format(R"({{"name":"{}","text":{},"differences":[{}]}})", column.name,
                          column.is_text, column.differences);
    }
    json += ']';
  }
  return base64(deflated(json += "}}"));
}

PackedTables::Table& PackedTables::Table::row() {
  next_column_ = 0;
  return *this;
}

PackedTables::Table& PackedTables::Table::number(std::string_view column, int64_t value) {
  return append(column, false, value);
}

PackedTables::Table& PackedTables::Table::index(std::string_view column, uint32_t value) {
  return append(column, false, value == kNone ? -1 : int64_t{value});
}

PackedTables::Table& PackedTables::Table::text(std::string_view column, std::string_view value) {
  return append(column, true, owner_.strings_.number_of(value));
}

PackedTables::Table& PackedTables::Table::own_text(std::string_view column,
                                                   std::string_view value) {
  return append(column, true, owner_.strings_.append(value));
}

PackedTables::Table& PackedTables::Table::append(std::string_view column, bool is_text,
                                                 int64_t value) {
  if (next_column_ == columns_.size()) columns_.push_back({column, is_text});
  Column& cells = columns_[next_column_++];
  if (!cells.differences.empty()) cells.differences += ',';
  int64_t& earlier = cells.recent[cells.rows++ % kStride];
  const fmt::format_int digits(value - earlier);
  cells.differences.append(digits.data(), digits.size());
  earlier = value;
  return *this;
}

}  // namespace zaudit
