#pragma once

#include <filesystem>

#include "study/study_file.hpp"

namespace rbfn::cli {

/// Runs or resumes a study, among all the processes of a launcher, and writes and prints its
/// results. `file` is the study's own, which no result may replace; it may be empty.
void run_study(study::Study definition, const std::filesystem::path& file,
               const std::filesystem::path& folder);

}  // namespace rbfn::cli
