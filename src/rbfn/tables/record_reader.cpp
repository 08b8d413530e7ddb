#include "rbfn/tables/record_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "rbfn/tables/cell.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::internal {

namespace {

/// A comment whatever follows, or a Markdown code fence. "# of cats" is a column's name.
bool starts_remark(std::string_view text) {
  return (text.starts_with("# ") && !text.starts_with("# of ")) || text.starts_with("##") ||
         text.starts_with("```");
}

}  // namespace

RecordReader::RecordReader(std::string_view text, Separator separator, bool is_whole)
    : begin_(text.data()),
      start_(begin_),
      at_(begin_),
      end_(begin_ + text.size()),
      mark_(kSeparatorMarks[static_cast<std::size_t>(separator)]),
      is_whole_(is_whole) {}

inline void RecordReader::skip_spaces() {
  while (at_ != end_ && (*at_ == ' ' || (*at_ == '\t' && mark_ != '\t'))) {
    ++at_;
  }
}

inline void RecordReader::skip_to(char mark) {
  const char other = mark == ' ' ? '\t' : mark;
  at_ = std::find_if(at_, end_, [&](char letter) {
    return letter == mark || letter == other || letter == '\n' || letter == '\r';
  });
}

inline std::string_view RecordReader::take_plain() {
  const char* const first = at_;
  skip_to(mark_);
  const std::string_view field(first, at_);
  const bool is_bare =
      !field.empty() && is_digit(field.back()) && static_cast<signed char>(field.front()) > ' ';
  return is_bare ? field : trimmed(field);
}

std::string_view RecordReader::take_quoted() {
  const char* const opening = at_;
  bool has_escapes = false;
  for (at_ = std::find(at_ + 1, end_, '"'); end_ - at_ > 1 && at_[1] == '"';) {
    has_escapes = true;
    at_ = std::find(at_ + 2, end_, '"');
  }
  if (at_ == end_) {
    fault_ = "has a quote that is never closed";
    return {};
  }
  std::string_view field(opening + 1, at_++);
  const Index line_ends = count_line_ends(field);
  lines_ += line_ends;
  if (!take_plain().empty()) {
    // As in: "Best" buy. Over several lines it would swallow rows.
    if (line_ends > 0) {
      fault_ = "has a quote that is not closed at the end of its cell";
    }
    return trimmed({opening, at_});
  }
  if (has_escapes) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t at = 0; at < field.size(); at += field[at] == '"' ? 2 : 1) {
      plain += field[at];
    }
    field = plain;
  }
  return trimmed(field);
}

/// Splits the usual record, which has no quotes and no spaces, eight bytes at a time. At anything
/// else it stops at the start of a field. Returns whether it reached the line end.
inline bool RecordReader::take_bare_fields() {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  constexpr std::uint64_t kLow = 0x7F * kOnes;
  const char mark = mark_;
  const char* field = at_;
  for (const char* at = at_; std::endian::native == std::endian::little && end_ - at >= 8;
       at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    // The high bit of each byte that is the mark, not ASCII, or at most a quote.
    const std::uint64_t other = word ^ (kOnes * static_cast<unsigned char>(mark));
    const std::uint64_t ordinary =
        (((other & kLow) + kLow) | other) & ((word & kLow) + (0x7F - '"') * kOnes) & ~word;
    for (std::uint64_t hits = ~ordinary & ~kLow; hits != 0; hits &= hits - 1) {
      const char* const hit = at + std::countr_zero(hits) / 8;
      const bool is_line_end = *hit == '\n' || *hit == '\r';
      if ((*hit != mark && !is_line_end) || fields_.size() > kMostColumns) {
        at_ = field;
        return false;
      }
      fields_.emplace_back(field, hit);
      if (is_line_end) {
        at_ = hit;
        return true;
      }
      field = hit + 1;
    }
  }
  at_ = field;
  return false;
}

bool RecordReader::next() {
  if (at_ == end_) {
    return false;
  }
  start_ = at_;
  lines_before_ = lines_;
  fault_ = {};
  fields_.clear();
  if (!unescaped_.empty()) {
    unescaped_.clear();
  }
  skip_spaces();
  is_remark_ = starts_remark({at_, end_});
  if (is_remark_) {
    skip_to('\n');
  }
  const bool is_done = is_remark_ || (mark_ != ' ' && take_bare_fields());
  while (!is_done) {
    skip_spaces();
    const std::string_view field = at_ != end_ && *at_ == '"' ? take_quoted() : take_plain();
    if (fields_.size() <= kMostColumns) {
      fields_.push_back(field);
    }
    if (at_line_end()) {
      break;
    }
    ++at_;
    if (mark_ == ' ' && (skip_spaces(), at_line_end())) {
      break;
    }
  }
  if (!is_whole_ && (at_ == end_ || (at_ + 1 == end_ && *at_ == '\r'))) {
    at_ = end_ = start_;
    lines_ = lines_before_;
    return false;
  }
  if (at_ != end_) {
    at_ += end_ - at_ > 1 && at_[0] == '\r' && at_[1] == '\n' ? 2 : 1;
  }
  ++lines_;
  return true;
}

bool RecordReader::is_comment(std::size_t columns) const {
  if (is_remark_ || !fields_.front().starts_with('#')) {
    return is_remark_;
  }
  const bool is_error_value = fields_.front().find_last_of("!?") != std::string_view::npos ||
                              read_cell(fields_.front()).kind == Cell::missing;
  return fields_.size() == 1 ? !is_error_value && !raw().starts_with('"')
                             : fields_.front() == "#" && fields_.size() != columns;
}

bool RecordReader::is_empty(std::size_t columns) const {
  return std::ranges::all_of(fields_, &std::string_view::empty) &&
         !(columns == 1 && raw().starts_with('"'));
}

Index count_line_ends(std::string_view text) {
  Index count = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    count += text[at] == '\n' || (text[at] == '\r' && !text.substr(at + 1).starts_with('\n'));
  }
  return count;
}

std::size_t whole_records_length(std::string_view text, Separator separator) {
  // Up to the first quote every line end ends a record. A final CR may be half of a CRLF.
  const std::size_t plain = std::min(text.find('"'), text.size() - (text.ends_with('\r') ? 1 : 0));
  const std::size_t known = text.substr(0, plain).find_last_of("\r\n") + 1;
  RecordReader reader(text.substr(known), separator, false);
  while (reader.next()) {
  }
  return known + reader.bytes_read();
}

std::string row_too_long() {
  return fmt::format("is longer than the limit of {} MB, or has a quote that is never closed",
                     kLongestRow >> 20);
}

}  // namespace rbfn::internal
