#include "rbfn/io/read_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/io/file_rows.hpp"
#include "rbfn/tables/csv_text.hpp"
#include "testing/support.hpp"

namespace rbfn {
namespace {

using testing::refuses;

Table table_of(std::string_view bytes, const TableOptions& options = {}) {
  return read_table(testing::TempDir().write("t.csv", bytes), options);
}

/// Each column as name=[cells], or its problem.
std::string content_of(std::string_view bytes, const TableOptions& options = {}) {
  const Table table = table_of(bytes, options);
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const Column& column = table.columns[index];
    std::vector<std::string> cells;
    for (const double value : table.cells.values[index]) {
      const bool is_label = column.type == ColumnType::text && !std::isnan(value);
      cells.push_back(is_label ? column.labels[static_cast<std::size_t>(value)]
                               : fmt::to_string(value));
    }
    if (!column.is_gap()) {
      parts.push_back(fmt::format("{}=[{}]{}", column.named ? column.name : "",
                                  fmt::join(cells, " "), column.problem));
    }
  }
  return fmt::to_string(fmt::join(parts, " "));
}

auto selecting(std::string bytes, TableOptions options = {}) {
  return [bytes = std::move(bytes), options = std::move(options)] {
    static_cast<void>(select_columns(table_of(bytes, options)));
  };
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) {
    all += text;
  }
  return all;
}

BOOST_AUTO_TEST_SUITE(reading_tables)

BOOST_AUTO_TEST_CASE(files_as_people_save_them_read_as_the_clean_one) {
  for (const char* bytes : {
           "x,y\n1.5,10\n-2,2000.25\n3,30\n",
           "\xEF\xBB\xBFx;y\r\n1,5;10\r\n-2;2.000,25\r\n3;30",
           "x\ty\r1.5\t10\r-2\t2,000.25\r3\t30\r",
           "x\t\ty\n1.5\t10\n-2\t\t2000.25\n3\t30\n",
           "  x      y\n  1,5    10\n -2   2000,25\n  3      30  \n",
           "sep=;\nx;y\n1,5;10\n−2;2 000,25\n3;30\n",
           "\"x\",\"y\"\n\"1,5\",\"10\"\n\"-2\",\"2,000.25\"\n\"3\",\"30\"\n",
           "x , y \n 1.5, 10\n\n-2 , 2.00025e3\n   \n3, +30\n,\n,\n",
           "Results, as of May\n\nx,y\n(m),(kg)\n1.5,10\n-2,2000.25\n3,30\n",
           "Author:,Ada\nRows:,3\nx,y\n1.5,10\n-2,2000.25\n3,30\n",
           "Group,Group\nx,y\n1.5,10\n-2,2000.25\n3,30\n",
           "# made by \"hand\n# x y\n1.5 10\n#note\n-2 2000.25\n# 7 7\n3 30\n",
           ",,,\n,x,y,\n,1.5,10,\n,-2,2000.25,\n,3,30,\n",
           "```\n| x | y |\n|---|---|\n| 1.5 | 10 |\n| -2 | 2000.25 |\n| 3 | 30 |\n```\n",
       }) {
    BOOST_TEST_INFO(bytes);
    BOOST_TEST(content_of(bytes) == "x=[1.5 -2 3] y=[10 2000.25 30]");
  }
}

BOOST_AUTO_TEST_CASE(no_row_of_data_is_taken_for_a_header_or_for_units) {
  BOOST_TEST(content_of("0,1\n1,3\n2,2\n") == "=[0 1 2] =[1 3 2]");
  BOOST_TEST(content_of("0, 1\n1, 3\n") == "=[0 1] =[1 3]");
  BOOST_TEST(content_of("a,1.5\nb,2\n") == "=[a b] =[1.5 2]");
  BOOST_TEST(content_of("A title\n1,2.5\n3,4\n") == "=[1 3] =[2.5 4]");
  BOOST_TEST(content_of("0.5\n") == "=[0.5]");
  BOOST_TEST(content_of("x,y\nNA,NA\n1,2\n") == "x=[nan 1] y=[nan 2]");
  BOOST_TEST(content_of("red,yes\nblue,no\nred,no\n") == "=[red blue red] =[yes no no]");
  BOOST_TEST(refuses(selecting("site,y\nnorth,lost\nsouth,2\neast,3\n"), {"line 2", "lost"}));
  BOOST_TEST(refuses(selecting("x,y\n#REF!,#REF!\n1,2\n2,3\n"), {"line 2", "#REF!"}));
  BOOST_TEST(refuses(selecting("1O,2\n1,3\n2,4\n"), {"line 1", "1O", "--header"}));
}

BOOST_AUTO_TEST_CASE(one_column_is_not_split_at_its_decimal_commas_or_spaces) {
  BOOST_TEST(content_of("x\n1,5\n2,25\n") == "x=[1.5 2.25]");
  BOOST_TEST(content_of("home town\nNew York\nSan José\n", {.known_names = {"home town"}}) ==
             "home town=[New York San José]");
  BOOST_TEST(content_of("x\n1\n\"\"\n3\n") == "x=[1 nan 3]");
}

BOOST_AUTO_TEST_CASE(the_header_tells_separators_from_spaces_and_decimal_commas) {
  BOOST_TEST(content_of("\"x\",\"y\"\n1,2\n3,4\n") == "x=[1 3] y=[2 4]");
  BOOST_TEST(content_of("\"size, m\"\n1,5\n3,5\n") == "size, m=[1.5 3.5]");
  BOOST_TEST(content_of("k,y\nLot 123456,1\nLot 223456,2\n") ==
             "k=[Lot 123456 Lot 223456] y=[1 2]");
  BOOST_TEST(content_of("dry mass   h (m)\n1.5   2\n3  4\n") == "dry mass=[1.5 3] h (m)=[2 4]");
  BOOST_TEST(content_of("# of cats,y\n1,2\n3,4\n") == "# of cats=[1 3] y=[2 4]");
}

BOOST_AUTO_TEST_CASE(names_may_be_numbers) {
  BOOST_TEST(content_of("400,410,420,fat\n1,5,2,7\n3,1,4,8\n") ==
             "400=[1 3] 410=[5 1] 420=[2 4] fat=[7 8]");
  BOOST_TEST(refuses(selecting("0,1,2\n0.5,0.1,7\n0.3,0.9,8\n"), {"line 1", "--header yes"}));
  BOOST_TEST(content_of("0,1\n5,6\n", {.header = true}) == "0=[5] 1=[6]");
  BOOST_TEST(content_of("7,9\n5,6\n", {.known_names = {"9", "7"}}) == "7=[5] 9=[6]");
}

BOOST_AUTO_TEST_CASE(row_names_as_r_writes_them_are_a_column_without_a_name) {
  BOOST_TEST(content_of("\"x\" \"y\"\n\"1\" 5 6\n\"2\" 7 8\n") == "=[1 2] x=[5 7] y=[6 8]");
  BOOST_TEST(content_of("\"\",\"x\"\n\"1\",5\n\"2\",7\n") == "=[1 2] x=[5 7]");
}

BOOST_AUTO_TEST_CASE(labels_are_the_same_in_any_case_spacing_and_unicode_form) {
  const char* const bytes =
      "k,y\n SÜD ,1\nsüd,2\nsu\xCC\x88"
      "d,3\nsüd,4\n\"a \"\"b\"\",\nc\",5\n";
  BOOST_TEST(content_of(bytes) == "k=[süd süd süd süd a \"b\",\nc] y=[1 2 3 4 5]");
  BOOST_TEST(table_of(bytes, {.exact_labels = true}).columns[0].labels.size() == 3);
  BOOST_TEST(table_of(bytes).columns[0].note.contains("--exact-labels"));
}

BOOST_AUTO_TEST_CASE(an_ambiguous_column_names_the_option_that_settles_it) {
  const std::string numbers = "x;y\n1,234;1\n2,500;2\n";
  BOOST_TEST(refuses(selecting(numbers), {"line 2", "'x'", "1,234", "--decimal"}));
  BOOST_TEST(content_of(numbers, {.decimal = DecimalMark::point}) == "x=[1234 2500] y=[1 2]");
  BOOST_TEST(content_of(numbers, {.decimal = DecimalMark::comma}) == "x=[1.234 2.5] y=[1 2]");
  BOOST_TEST(content_of("x;y\n1,234;0,5\n") == "x=[1.234] y=[0.5]");
  BOOST_TEST(refuses(selecting("x;y\n1.234;0,5\n"), {"1.234", "--decimal"}));
  BOOST_TEST(refuses(selecting("x;y\n1.234;1\n987;2\n"), {"1.234", "--decimal"}));
  BOOST_TEST(refuses(selecting("x\ty\n" + repeated("1.234\t1\n", 9) + "1,5\t2\n"), {"--decimal"}));
  const std::string dates = "day,y\n03/01/1970,1\n01/02/1970,2\n";
  BOOST_TEST(refuses(selecting(dates), {"03/01/1970", "--date-order"}));
  BOOST_TEST(content_of(dates, {.date_order = DateOrder::dmy}) == "day=[2 31] y=[1 2]");
  BOOST_TEST(content_of(dates + "01/13/1970,3\n") == "day=[59 1 12] y=[1 2 3]");
}

BOOST_AUTO_TEST_CASE(a_column_of_numbers_never_turns_into_labels) {
  BOOST_TEST(refuses(selecting("x,y\n1,2\n\n2,n.d.\n3,4\n"), {"line 4 (row 2)", "'y'", "'n.d.'"}));
  BOOST_TEST(refuses(selecting("x,y\n1,1\nND,2\nND,3\nND,4\n2.5,5\n"), {"line 3", "'ND'"}));
  BOOST_TEST(refuses(selecting("x,y\n12 kg,1\n15 kg,2\n12 kg,3\n"), {"'12 kg'", "unit"}));
  BOOST_TEST(refuses(selecting("x;y\n1.5;1\n2,5;2\n"), {"line 2", "line 3", "decimal marks"}));
  BOOST_TEST(refuses(selecting("x,y\n5%,1\n7,2\n"), {"5%", "unit"}));
  BOOST_TEST(refuses(selecting("x,y\n$5,1\n€7,2\n"), {"$5", "unit"}));
  BOOST_TEST(content_of("x,y\n1st,1\n2nd,2\n") == "x=[1st 2nd] y=[1 2]");
  BOOST_TEST(content_of("x,y\n2,1\n4,2\nmore,3\n", {.categorical = {"x"}}) ==
             "x=[2 4 more] y=[1 2 3]");
  BOOST_TEST(content_of("x,y\n1,-200.0\nND,2\n", {.missing = {"ND", "-200"}}) ==
             "x=[1 nan] y=[nan 2]");
}

BOOST_AUTO_TEST_CASE(a_line_that_is_no_row_is_named) {
  BOOST_TEST(refuses(selecting("x,y\n1,2\n3,4,5\n6,7\n"), {"line 3", "3 cells", "2 columns"}));
  BOOST_TEST(refuses(selecting("x,y\n1,5,2,5\n2,5,3,5\n"), {"line 2", "4 cells"}));
  BOOST_TEST(refuses(selecting("x y z\n1 2 3\n4 5\n6 7 8\n"), {"line 3", "2 cells"}));
  BOOST_TEST(refuses(selecting("k,y\na,1\n\"b,2\nc,3\n"), {"line 3", "quote"}));
  BOOST_TEST(refuses(selecting("k,y\n\"5 inch,1\n\"6 inch,2\nc,3\n"), {"line 2", "quote"}));
  BOOST_TEST(refuses(selecting("k,y\na,1\nb,2\na,4\nTotal,7\n"), {"line 5", "totals"}));
  BOOST_TEST(refuses(selecting("x,y\n1,2\nx,y\n3,4\n"), {"line 3", "'x'"}));
  BOOST_TEST(refuses(selecting(""), {"is empty"}));
  BOOST_TEST(refuses(selecting("x,y\n"), {"no rows"}));
  BOOST_TEST(refuses([] { static_cast<void>(read_table("/")); }, {"cannot read /"}));
}

BOOST_AUTO_TEST_CASE(another_encoding_must_be_named) {
  const std::string latin1 =
      "k,y\na,1\ns\xFC"
      "d,2\n";
  BOOST_TEST(refuses(selecting(latin1), {"line 3", "--encoding"}));
  BOOST_TEST(refuses(selecting("x,y\n" + repeated("1,2\n", 99'999) + "\xFC,2\n"),
                     {"line 100001", "--encoding"}));
  BOOST_TEST(content_of(latin1, {.encoding = "latin1"}) == "k=[a süd] y=[1 2]");
  BOOST_TEST(content_of(std::string_view("\xFF\xFEx\0\n\0"
                                         "7\0",
                                         8),
                        {.encoding = "utf-16"}) == "x=[7]");
  BOOST_TEST(refuses(selecting(latin1, {.encoding = "ascii"}), {"line 3", "ascii"}));
  BOOST_TEST(refuses(selecting(latin1, {.encoding = "klingon"}), {"klingon"}));
}

BOOST_AUTO_TEST_CASE(the_limits_are_named) {
  BOOST_TEST(refuses(selecting(repeated("1,", kMostColumns) + "1\n"), {"line 1", "100000"}));
  const std::string long_cell(kLongestRow + 1, 'a');
  BOOST_TEST(refuses(selecting("k,y\n" + repeated("a,1\n", 20) + long_cell + ",1\n"),
                     {"line 22", "16 MB"}));
  BOOST_TEST(refuses(selecting(long_cell), {"line 1", "16 MB"}));
}

BOOST_AUTO_TEST_CASE(a_form_that_shows_only_at_the_end_holds_for_the_whole_column) {
  const Table table = table_of("x;y\n" + repeated("1,250;7\n", 100'000) + "0,5;7\n");
  BOOST_TEST(table.cells.values[0].front() == 1.25);
  BOOST_TEST(table.cells.values[0].back() == 0.5);
}

BOOST_AUTO_TEST_CASE(many_blocks_give_back_what_was_written_held_or_not_on_any_threads) {
  constexpr Index kRows = 30'000;
  const Matrix numbers = testing::random_matrix(kRows, 2, 1);
  const std::vector<std::string> labels{"a \"b\"", "c,d", "e\r\nf", "g"};
  RandomStream random(2);
  Matrix expected = Matrix::Zero(kRows, 5);
  expected.col(0) = numbers.col(0);
  std::string bytes = "x,k,y\r\n";
  Index last_line = 1;
  for (Index row = 0; row < kRows; ++row) {
    const Index label = row + 1 < kRows ? random.below(4) : 0;
    expected(row, 1 + label) = 1;
    bytes +=
        CsvText().cell(numbers(row, 0)).cell(labels[label]).cell(numbers(row, 1)).str() + "\r\n";
    last_line += label == 2 ? 2 : 1;
  }
  const testing::TempDir folder;
  for (const auto& [threads, bytes_held] : {std::pair(1, 0), {3, 0}, {2, 1 << 30}}) {
    const ThreadLimit limit(threads);
    TableFile file(folder.write("t.csv", bytes));
    file.survey({.most_bytes_held = static_cast<std::size_t>(bytes_held)});
    BOOST_TEST(file.table().cells.rows == (bytes_held > 0 ? kRows : 0));
    BOOST_TEST(file.table().line_of(kRows - 1) == last_line);
    const Selection selection = select_columns(file.table());
    const Dataset data = FileRows(file, selection).sample(kRows).data;
    BOOST_TEST(testing::near(data.x, expected, 0));
    BOOST_TEST(testing::near(data.y, numbers.col(1), 0));
  }
}

BOOST_AUTO_TEST_CASE(a_file_that_changes_between_passes_is_refused) {
  const testing::TempDir folder;
  TableFile file(folder.write("t.csv", "x,y\n1,2\n"));
  file.survey();
  folder.write("t.csv", "x,y\n1,3\n");
  BOOST_TEST(refuses([&] { file.read([](const Cells&) {}); }, {"changed"}));
}

BOOST_AUTO_TEST_CASE(files_as_their_authors_saved_them,
                     *boost::unit_test::precondition(testing::has_data_dir)) {
  const auto folder = testing::data_dir() / "wild";
  const Table expected = read_table(folder / "expected.csv");
  const auto number = [&](const char* name, Index row) {
    return expected.cells.values[expected.require("", name)][row];
  };
  const auto text = [&](const char* name, Index row) {
    return expected.columns[expected.require("", name)]
        .labels[static_cast<std::size_t>(number(name, row))];
  };
  for (Index row = 0; row < expected.rows; ++row) {
    const bool is_latin1 = text("form", row).starts_with("Latin-1");
    const Table table =
        read_table(folder / text("file", row), {.encoding = is_latin1 ? "latin1" : ""});
    BOOST_TEST_CONTEXT(table.source) {
      Index missing = 0;
      for (const Column& column : table.columns) {
        BOOST_TEST(column.problem == "");
        missing += column.missing;
      }
      BOOST_TEST(table.rows == number("rows", row));
      BOOST_TEST(table.columns.size() == number("columns", row));
      BOOST_TEST(missing == number("missing_cells", row));
      BOOST_TEST(testing::near(table.columns[table.require("", text("numeric_column", row))].mean,
                               number("mean_of_that_column", row), 1e-10));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn
