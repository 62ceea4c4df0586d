#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/sighting.h"

// The corpus keeps NAME.expected.tsv beside each sample, with the columns local_port,
// remote_system, remote_port and remote_chassis.
namespace zaudit::testing {

/// The samples under a folder that have expected rows, in order of name.
std::vector<std::filesystem::path> corpus_samples(const std::filesystem::path& folder);

/// Sightings as such rows, sorted, with tabs between the columns.
std::vector<std::string> sighting_rows(const std::vector<Sighting>& sightings);

/// Checks that the sightings are a sample's expected rows, as a multiset, and shows the difference.
void check_corpus_rows(const std::filesystem::path& sample, const std::vector<Sighting>& sightings);

}  // namespace zaudit::testing
