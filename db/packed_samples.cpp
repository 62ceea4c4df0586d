#include "base/digest.h"
#include "db/connection.h"
#include "db/database.h"

namespace zaudit {

std::string Database::packed_samples_key(int64_t snapshot) const {
  Statement query(*connection_, "SELECT key FROM packed_samples WHERE snapshot = ?");
  return std::string(query.with(snapshot).next() ? query.text(0) : "");
}

std::string Database::packed_samples(int64_t snapshot, std::string_view key) const {
  Statement query(*connection_,
                  "SELECT digest, bytes FROM packed_samples WHERE snapshot = ? AND key = ?");
  const bool sound = query.with(snapshot, key).next() && query.text(0) == sha256(query.text(1));
  return std::string(sound ? query.text(1) : "");
}

void Database::keep_packed_samples(int64_t snapshot, std::string_view key, std::string_view bytes) {
  Transaction transaction(*connection_, Transaction::Kind::write);
  // The newest serve the next night, and those before them a second check of the newest.
  Statement(*connection_,
            "DELETE FROM packed_samples WHERE snapshot = ?1 OR snapshot < "
            "(SELECT max(snapshot) FROM packed_samples WHERE snapshot != ?1)")
      .with(snapshot)
      .run();
  Statement add(*connection_, "INSERT INTO packed_samples VALUES (?, ?, ?, CAST(? AS BLOB))");
  add.with(snapshot, key, sha256(bytes)).lend(4, bytes);
  add.run();
  transaction.commit();
}

}  // namespace zaudit
