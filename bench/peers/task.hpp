#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace rbfn::bench {

/// A matrix, column by column.
struct Values {
  long rows = 0;
  long columns = 0;
  std::vector<double> data{};

  Values(long row_count, long column_count)
      : rows(row_count), columns(column_count), data(rows * columns) {}
  double& operator()(long i, long j) { return data[i + j * rows]; }
  double operator()(long i, long j) const { return data[i + j * rows]; }
};

/// A job, as an adapter in C++ sees it. exchange.py describes the conversation.
class Task {
 public:
  std::filesystem::path folder;
  std::string kind;
  std::string variant;
  std::map<std::string, std::string> options;
  std::map<std::string, std::vector<double>> grids;

  /// An adapter's main(). With no arguments it prints `about`, lines of "name: version".
  static int main(int argc, char** argv, const std::string& about, void (*adapter)(const Task&));

  [[nodiscard]] double number(const std::string& option) const;
  [[nodiscard]] bool has_kmeans() const;
  [[nodiscard]] Values matrix(const std::string& name) const;
  [[nodiscard]] bool loads() const { return kind.starts_with("load_"); }
  /// A file of this tool's own.
  [[nodiscard]] std::filesystem::path file(const std::string& extension) const;

  /// Times `run`, and then keeps the answer.
  void serve(const std::function<void()>& run, const std::function<Values()>& answer) const;
  /// The kinds of job that are a fit, a prediction, or both.
  void serve_model(const std::function<void()>& fit, const std::function<void()>& predict,
                   const std::function<Values()>& answer) const;

 private:
  std::string output_;
  double least_seconds_ = 0;
};

}  // namespace rbfn::bench
