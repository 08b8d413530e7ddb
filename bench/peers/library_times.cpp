// The C++ side of python_overhead.py: `library_times TABLE JOB REPEATS` prints the seconds of one.

#include <chrono>
#include <cstdio>
#include <string>

#include "rbfn/rbfn.hpp"

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::fputs("usage: library_times TABLE fit|'automatic fit'|predict REPEATS\n", stderr);
    return 2;
  }
  const rbfn::Table table = rbfn::read_table(argv[1]);
  const rbfn::Dataset data = rbfn::encode(table, rbfn::select_columns(table));
  const std::string job = argv[2];
  const int repeats = std::stoi(argv[3]);
  const rbfn::FitOptions given{.gamma = 1, .lambda = 0.01};
  const rbfn::Model model = rbfn::fit(data.x, data.y, given).model;

  const auto start = std::chrono::steady_clock::now();
  for (int repeat = 0; repeat < repeats; ++repeat) {
    job == "predict"
        ? static_cast<void>(model.predict(data.x))
        : static_cast<void>(rbfn::fit(data.x, data.y, job == "fit" ? given : rbfn::FitOptions()));
  }
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::printf("%g\n", seconds.count() / repeats);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "library_times: %s\n", error.what());
  return 1;
}
