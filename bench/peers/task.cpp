#include "task.hpp"

#include <cblas.h>

#include <array>
#include <chrono>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

namespace rbfn::bench {

int Task::main(int argc, char** argv, const std::string& about, void (*adapter)(const Task&)) {
  if (argc < 4) {
    std::cout << about << '\n';
    return 0;
  }
  try {
    Task task;
    task.folder = argv[1];
    task.output_ = argv[2];
    task.variant = argv[3];
    const auto job = nlohmann::json::parse(std::ifstream(task.folder / "job.json"));
    task.kind = job.at("kind");
    task.least_seconds_ = job.at("least_seconds");
    for (const auto& [name, value] : job.at("options").items()) {
      task.options[name] = value.is_string() ? value.get<std::string>() : value.dump();
    }
    for (const char* name : {"path_lambdas", "search_lambdas", "gammas"}) {
      job.at(name).get_to(task.grids[name]);
    }
    adapter(task);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

double Task::number(const std::string& option) const { return std::stod(options.at(option)); }

bool Task::has_kmeans() const {
  return options.contains("centers") && options.at("centers") != "all";
}

Values Task::matrix(const std::string& name) const {
  std::ifstream file(folder / name, std::ios::binary);
  file.exceptions(std::ios::failbit);
  std::array<double, 2> sizes{};
  file.read(reinterpret_cast<char*>(sizes.data()), sizeof(sizes));
  Values values(static_cast<long>(sizes[0]), static_cast<long>(sizes[1]));
  file.read(reinterpret_cast<char*>(values.data.data()), values.data.size() * sizeof(double));
  return values;
}

std::filesystem::path Task::file(const std::string& extension) const {
  return folder / (output_ + "." + extension);
}

void Task::serve(const std::function<void()>& run, const std::function<Values()>& answer) const {
  std::cout << "ready\n" << std::flush;
  for (std::string line; std::getline(std::cin, line);) {
    const auto start = std::chrono::steady_clock::now();
    double seconds = 0;
    int count = 0;
    for (; seconds < least_seconds_; ++count) {
      run();
      seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    std::cout << seconds / count << '\n' << std::flush;
  }
  const Values values = answer();
  const std::array sizes{static_cast<double>(values.rows), static_cast<double>(values.columns)};
  std::ofstream(file("answer"), std::ios::binary)
      .write(reinterpret_cast<const char*>(sizes.data()), sizeof(sizes))
      .write(reinterpret_cast<const char*>(values.data.data()),
             values.data.size() * sizeof(double));
  std::cout << openblas_get_corename() << '\n' << std::flush;
}

void Task::serve_model(const std::function<void()>& fit, const std::function<void()>& predict,
                       const std::function<Values()>& answer) const {
  if (kind == "fit_predict") {
    serve([&] { fit(), predict(); }, answer);
  } else if (kind == "fit" || kind == "lambda_path" || kind == "search") {
    serve(fit, [&] { return predict(), answer(); });
  } else {
    fit();
    serve(predict, answer);
  }
}

}  // namespace rbfn::bench
