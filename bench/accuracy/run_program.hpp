#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <exception>
#include <functional>
#include <string_view>
#include <vector>

namespace rbfn::bench {

/// The exit status of a program that takes just these arguments, and does this work.
inline int run_program(std::string_view name, const std::vector<std::string_view>& arguments,
                       int argc, const std::function<void()>& work) {
  if (argc != 1 + std::ssize(arguments)) {
    fmt::print(stderr, "usage: {} {}\n", name, fmt::join(arguments, " "));
    return 2;
  }
  try {
    work();
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", name, error.what());
    return 1;
  }
}

}  // namespace rbfn::bench
