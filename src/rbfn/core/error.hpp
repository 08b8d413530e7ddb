#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace rbfn {

/// An option, by its name in FitOptions.
struct OptionName {
  std::string name;
};

/// Rows of the caller's data, counted from 0.
struct RowList {
  std::vector<std::ptrdiff_t> rows;
};

/// One of the caller's matrices, such as "x" or "y", or a column of it, counted from 0. The
/// column may stand alone.
struct MatrixPart {
  std::string matrix;
  std::optional<std::ptrdiff_t> column{};
};

/// Base of everything that rbfn throws. A message is one line: the argument, its value and the
/// way out. What it refers to is kept in fields, so that a program can name those in its own terms.
class Error : public std::runtime_error {
 public:
  using Part = std::variant<std::string, OptionName, RowList, MatrixPart>;

  /// The message is its parts in turn.
  template <std::convertible_to<Part>... Parts>
  explicit Error(Parts&&... parts) : Error(std::vector<Part>{std::forward<Parts>(parts)...}) {}
  explicit Error(std::vector<Part> parts);

  [[nodiscard]] const std::vector<Part>& parts() const { return *parts_; }
  /// The first that the message refers to.
  [[nodiscard]] std::optional<std::string> option() const;
  [[nodiscard]] std::optional<std::ptrdiff_t> row() const;
  [[nodiscard]] std::optional<std::ptrdiff_t> column() const;

  /// How what() words a part. It counts rows and columns from 1.
  [[nodiscard]] static std::string text_of(const Part& part);

 private:
  std::shared_ptr<const std::vector<Part>> parts_;
};

/// A setting that is wrong whatever the data. Programs exit with status 2.
class OptionError : public Error {
 public:
  using Error::Error;
};

/// Data or a file that cannot be used, or that does not suit the settings.
class DataError : public Error {
 public:
  using Error::Error;
};

/// A job that would not fit in the memory that is left.
class MemoryError : public DataError {
 public:
  using DataError::DataError;
};

/// A computation that diverged, or that rounding would ruin.
class NumericalError : public Error {
 public:
  using Error::Error;
};

}  // namespace rbfn
