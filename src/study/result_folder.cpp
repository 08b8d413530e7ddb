#include "study/result_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "rbfn/core/error.hpp"
#include "rbfn/io/output_file.hpp"
#include "study/checksum.hpp"

namespace rbfn::study {
namespace {

constexpr const char* kList = ".rbfn-files";
constexpr std::string_view kListHeader = "rbfn study files 1";

std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream text;
  if (std::error_code unknown; is_regular_file(file, unknown)) {
    text << std::ifstream(file, std::ios::binary).rdbuf();
  }
  return text.str();
}

std::string line_for(const std::string& name, const std::string& contents) {
  return Checksum().add(contents).text() + ' ' + name;
}

std::string name_in(const std::string& line) { return line.substr(line.find(' ') + 1); }

void write_list(const std::filesystem::path& folder, const std::set<std::string>& lines) {
  write_file(folder / kList, fmt::format("{}\n{}\n", kListHeader, fmt::join(lines, "\n")));
}

/// The list of a folder that has none, such as the first release's: the files that have a result's
/// name and its marks, if a study's main tables are among them.
std::set<std::string> recognize_results(const std::filesystem::path& folder) {
  const std::vector<std::pair<const char*, std::string_view>> marks{
      {"runs.csv", "candidate,split,init,seed,status,"},
      {"summary.csv", ",split_variance,init_variance,pooled\n"},
      {"selection.csv", ",least_mse,least_error_rate,failure\n"},
      {"comparison.csv", "model,other,metric,difference,low,high,p_value\n"},
      {"confusion.csv", "model,actual_class,predicted_class,actual,predicted,count\n"},
      {"classes.csv", "model,class,precision,recall,f_score\n"},
      {"mean_curves.csv", "panel,label,epoch,train_mean,train_sd,test_mean,test_sd\n"},
      {"curves.csv", "panel,split,init,epoch,train_mse,test_mse\n"},
      {"model-+([0-9]).json", "\"format\": \"rbfn-model\""},
      {"@(errors|bands|heat|curves|confusion-+([0-9])).svg", "GNUPLOT"},
      {"@(errors|bands|heat|curves|confusion-+([0-9])).pdf", "cairo"},
      {"@(errors|bands|heat|curves|confusion-+([0-9])).png", "bKGD"}};
  std::set<std::string> lines;
  int main_tables = 0;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    const std::string name = entry.path().filename();
    const auto mark = std::ranges::find_if(
        marks, [&](auto& one) { return fnmatch(one.first, name.c_str(), FNM_EXTMATCH) == 0; });
    const std::string text = mark == marks.end() ? "" : contents_of(entry.path());
    // A model with a report is from `rbfn fit`.
    if (!text.empty() && text.contains(mark->second) && !text.contains("\n  \"report\":")) {
      lines.insert(line_for(name, text));
      main_tables += mark < marks.begin() + 2 ? 1 : 0;
    }
  }
  return main_tables == 2 ? lines : std::set<std::string>();
}

}  // namespace

std::set<std::string> ResultFolder::listed() const {
  if (!exists(path_ / kList)) {
    return recognize_results(path_);
  }
  std::ifstream file(path_ / kList);
  std::string line;
  if (!std::getline(file, line) || line != kListHeader) {
    throw DataError(
        fmt::format("{} is no list of results that this rbfn reads; choose another folder",
                    (path_ / kList).string()));
  }
  std::set<std::string> lines;
  while (std::getline(file, line)) {
    if (!line.contains('/')) {
      lines.insert(line);
    }
  }
  return lines;
}

std::vector<std::string> ResultFolder::own_files() const {
  std::vector<std::string> names;
  for (const std::string& line : listed()) {
    if (const std::string name = name_in(line); line == line_for(name, contents_of(path_ / name))) {
      names.push_back(name);
    }
  }
  return names;
}

void ResultFolder::require_free(const std::vector<std::string>& names) const {
  const std::vector<std::string> own = own_files();
  for (const std::string& name : names) {
    if (exists(symlink_status(path_ / name)) && std::ranges::count(own, name) == 0) {
      throw DataError(
          fmt::format("{} would be overwritten, and is not as a study wrote it; move it, or choose "
                      "another folder with --out",
                      (path_ / name).string()));
    }
  }
  for (const std::string& name : own) {
    const OutputFile is_writable(path_ / name);
  }
}

void ResultFolder::replace_results(const Files& files) const {
  std::vector<std::string> names;
  std::set<std::string> lines;
  for (const auto& [name, contents] : files) {
    names.push_back(name);
    lines.insert(line_for(name, contents));
  }
  require_free(names);
  // While the files change, the list has the old and the new, so that a killed study can go on.
  std::set<std::string> both = listed();
  both.insert_range(lines);
  write_list(path_, both);
  for (const std::string& name : own_files()) {
    if (!files.contains(name)) {
      std::filesystem::remove(path_ / name);
    }
  }
  for (const auto& [name, contents] : files) {
    write_file(path_ / name, contents);
  }
  write_list(path_, lines);
}

}  // namespace rbfn::study
