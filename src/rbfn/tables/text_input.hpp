#pragma once

#include <iconv.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

/// The text of a file, a pipe or standard input ("-"), as UTF-8, which can be read more than once.
/// What comes from a pipe or through a conversion is kept for that: its start in memory, and the
/// rest in a temporary file.
class TextInput {
 public:
  static constexpr std::size_t kKeptInMemory = 8 << 20;

  explicit TextInput(const std::filesystem::path& path, const std::string& encoding = "");

  /// What messages call it.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Known for a plain file alone.
  [[nodiscard]] std::optional<std::size_t> size() const { return size_; }

  /// Appends `count` bytes from the offset, or fewer at the end, and returns how many.
  std::size_t append_to(std::string& text, std::size_t offset, std::size_t count);

  /// Promises that what lies past kKeptInMemory will be read once and in order, so none is kept.
  void stop_keeping() { keeping_ = false; }

 private:
  class Descriptor {
   public:
    explicit Descriptor(int number) : number_(number) {}
    ~Descriptor();
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    operator int() const { return number_; }

   private:
    int number_;
  };
  struct CloseConverter {
    void operator()(iconv_t converter) const { iconv_close(converter); }
  };

  bool fetch();
  std::string convert(bool at_end);
  void move_to_disk();
  std::size_t append_from(int descriptor, std::string& text, std::size_t offset,
                          std::size_t count) const;
  [[noreturn]] void fail(std::string_view action) const;

  std::string name_;
  std::string encoding_;
  Descriptor source_;
  std::optional<std::size_t> size_;
  std::unique_ptr<std::remove_pointer_t<iconv_t>, CloseConverter> converter_;
  std::string unconverted_;
  std::ptrdiff_t lines_converted_ = 0;

  /// The text so far is `spooled_` bytes on disk or forgotten, then `recent_`.
  std::optional<Descriptor> spool_;
  std::size_t spooled_ = 0;
  std::string recent_;
  bool keeping_ = true;
  bool ended_ = false;
};

}  // namespace rbfn::internal
