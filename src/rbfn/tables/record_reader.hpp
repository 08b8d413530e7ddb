#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/tables/table_options.hpp"

namespace rbfn::internal {

/// In the order of Separator.
inline constexpr std::string_view kSeparatorMarks = "\t;,| \n";

/// Splits text into records and fields, with quotes as in RFC 4180 and any of LF, CRLF and CR as a
/// line end. Fields come without their quotes and the spaces around them. With the short route for
/// plain decimals in cell.cpp, it reads a table 1.6 times as fast as a general tokeniser and
/// std::from_chars.
class RecordReader {
 public:
  /// Unless the text `is_whole`, its last record may go on beyond it, and is not read.
  RecordReader(std::string_view text, Separator separator, bool is_whole = true);

  /// Moves to the next record, empty ones and comments included.
  bool next();

  /// Valid until the next record.
  [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }
  /// The record as it stands in the text, with its line end.
  [[nodiscard]] std::string_view raw() const { return {start_, at_}; }
  /// What is wrong with the record's quotes, or nothing.
  [[nodiscard]] std::string_view fault() const { return fault_; }
  /// Whether it is a comment, or a Markdown code fence, in a table of this many columns. A # that
  /// starts a full row, as in
  /// "#N/A,2" or "#7,red", belongs to that row's first cell.
  [[nodiscard]] bool is_comment(std::size_t columns) const;
  /// Whether it has no content. In a table of one column, "" is a row with a missing cell.
  [[nodiscard]] bool is_empty(std::size_t columns) const;

  /// Lines and bytes before the record, and up to its end.
  [[nodiscard]] Index lines_before() const { return lines_before_; }
  [[nodiscard]] Index lines_read() const { return lines_; }
  [[nodiscard]] std::size_t bytes_read() const { return at_ - begin_; }

 private:
  void skip_spaces();
  void skip_to(char mark);
  [[nodiscard]] bool at_line_end() const { return at_ == end_ || *at_ == '\n' || *at_ == '\r'; }
  bool take_bare_fields();
  std::string_view take_plain();
  std::string_view take_quoted();

  const char* begin_;
  const char* start_;
  const char* at_;
  const char* end_;
  char mark_;
  bool is_whole_;
  bool is_remark_ = false;
  Index lines_before_ = 0;
  Index lines_ = 0;
  std::string_view fault_;
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;
};

[[nodiscard]] Index count_line_ends(std::string_view text);

/// The length of the whole records at the start of text that goes on.
[[nodiscard]] std::size_t whole_records_length(std::string_view text, Separator separator);

/// What is said of a row that has no end within the limit, and of bytes that are no text.
[[nodiscard]] std::string row_too_long();
inline constexpr std::string_view kNotText =
    "is not UTF-8 text, or has a NUL byte; name the file's encoding with --encoding (such as "
    "latin1, cp1252 or "
    "utf-16), or save it as CSV in UTF-8";

}  // namespace rbfn::internal
