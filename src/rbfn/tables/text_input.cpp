#include "rbfn/tables/text_input.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdint>
#include <system_error>

#include "rbfn/core/error.hpp"

namespace rbfn::internal {

TextInput::Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

TextInput::TextInput(const std::filesystem::path& path, const std::string& encoding)
    : name_(path == "-" ? "standard input" : path.string()),
      encoding_(encoding),
      source_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status{};
  if (source_ < 0 || fstat(source_, &status) != 0) {
    fail("read");
  }
  if (!encoding.empty()) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
      throw OptionError(
          fmt::format("encoding = '{}' is unknown; `iconv --list` shows the names", encoding));
    }
    converter_.reset(converter);
  } else if (S_ISREG(status.st_mode) && status.st_size > 0 && lseek(source_, 0, SEEK_CUR) == 0) {
    size_ = status.st_size;
  }
}

std::size_t TextInput::append_to(std::string& text, std::size_t offset, std::size_t count) {
  if (size_) {
    return append_from(source_, text, offset, std::min(count, *size_ - std::min(offset, *size_)));
  }
  if (recent_.size() > kKeptInMemory) {
    if (keeping_) {
      move_to_disk();
    } else if (offset > spooled_) {
      recent_.erase(0, offset - spooled_);
      spooled_ = offset;
    }
  }
  while (spooled_ + recent_.size() < offset + count && fetch()) {
  }
  std::size_t done = 0;
  if (offset < spooled_ && spool_) {
    done = append_from(*spool_, text, offset, std::min(count, spooled_ - offset));
  }
  if (done < count) {
    const std::string_view rest =
        std::string_view(recent_).substr(offset + done - spooled_, count - done);
    text += rest;
    done += rest.size();
  }
  return done;
}

bool TextInput::fetch() {
  constexpr std::size_t kPiece = 1 << 16;
  if (ended_) {
    return false;
  }
  std::string& bytes = converter_ ? unconverted_ : recent_;
  const std::size_t before = bytes.size();
  bytes.resize(before + kPiece);
  const ssize_t count = TEMP_FAILURE_RETRY(read(source_, bytes.data() + before, kPiece));
  if (count < 0) {
    fail("read");
  }
  bytes.resize(before + count);
  ended_ = count == 0;
  if (converter_) {
    recent_ += convert(ended_);
  }
  return !ended_;
}

std::string TextInput::convert(bool at_end) {
  std::string text(4 * unconverted_.size() + MB_LEN_MAX, '\0');
  char* from = unconverted_.data();
  char* to = text.data();
  std::size_t left = unconverted_.size();
  std::size_t room = text.size();
  iconv(converter_.get(), &from, &left, &to, &room);
  const bool invalid = left > 0 && (at_end || errno == EILSEQ);
  if (at_end) {
    // Some encodings hold a letter back until they see whether an accent follows.
    iconv(converter_.get(), nullptr, nullptr, &to, &room);
  }
  text.resize(text.size() - room);
  lines_converted_ += std::ranges::count(text, '\n');
  if (invalid) {
    throw DataError(fmt::format("{}: line {} is not {} text; check --encoding", name_,
                                lines_converted_ + 1, encoding_));
  }
  unconverted_.erase(0, unconverted_.size() - left);
  return text;
}

void TextInput::move_to_disk() {
  if (!spool_) {
    std::string name = std::filesystem::temp_directory_path() / "rbfn-input-XXXXXX";
    spool_.emplace(mkstemp(name.data()));
    unlink(name.c_str());
  }
  for (std::string_view rest = recent_; !rest.empty();) {
    const ssize_t count = *spool_ < 0 ? -1 : write(*spool_, rest.data(), rest.size());
    if (count < 0) {
      fail("keep a temporary copy (in TMPDIR) of");
    }
    rest.remove_prefix(count);
  }
  spooled_ += recent_.size();
  recent_.clear();
}

std::size_t TextInput::append_from(int descriptor, std::string& text, std::size_t offset,
                                   std::size_t count) const {
  const std::size_t before = text.size();
  text.resize(before + count);
  for (std::size_t done = 0; done < count;) {
    const ssize_t got = TEMP_FAILURE_RETRY(pread(descriptor, text.data() + before + done,
                                                 count - done, static_cast<off_t>(offset + done)));
    if (got < 0) {
      fail("read");
    }
    if (got == 0) {
      throw DataError(fmt::format("{} changed while it was being read", name_));
    }
    done += got;
  }
  return count;
}

void TextInput::fail(std::string_view action) const {
  throw DataError(
      fmt::format("cannot {} {}: {}", action, name_, std::generic_category().message(errno)));
}

}  // namespace rbfn::internal
