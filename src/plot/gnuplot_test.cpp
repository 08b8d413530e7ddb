#include "plot/gnuplot.hpp"

#include "plot/figures.hpp"
#include "testing/support.hpp"

namespace rbfn::plot {
namespace {

Figure two_points(const std::string& target) {
  return predicted_actual_figure(testing::column({1, 2}), testing::column({1, 3}), target);
}

BOOST_AUTO_TEST_CASE(the_ending_of_the_name_picks_the_format) {
  const testing::TempDir folder;
  for (const auto& [name, start] :
       {std::pair("it's `a`.svg", "<?xml"), {"|b.PNG", "\x89PNG"}, {"c.pdf", "%PDF"}}) {
    draw(two_points("y"), folder.path() / name);
    BOOST_TEST(testing::read_bytes(folder.path() / name).starts_with(start));
  }
  BOOST_TEST(testing::refuses([] { check_can_draw("d.jpg"); }, {"d.jpg", ".svg"}));
}

BOOST_AUTO_TEST_CASE(text_is_drawn_as_it_is) {
  const testing::TempDir folder;
  for (const std::string text : {"`echo run`", "a'; print `echo run`; '", "x_1^2 @y {z} 5% \\",
                                 "λ 温度", "y''", "'90s", "'", "(1)2"}) {
    draw(two_points(text), folder.path() / "a.svg");
    draw(confusion_figure(Confusion::Ones(2, 2), {text, "b"}), folder.path() / "b.svg");
    for (const char* name : {"a.svg", "b.svg"}) {
      BOOST_TEST_INFO(name << ": " << text);
      BOOST_TEST(testing::read_bytes(folder.path() / name).contains(text + "<"));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_failed_drawing_leaves_the_earlier_file) {
  const testing::TempDir folder;
  const auto file = folder.write("a.svg", "earlier");
  BOOST_TEST(
      testing::refuses([&] { draw({.script = "predicted_actual"}, file); }, {"gnuplot failed"}));
  BOOST_TEST(testing::read_bytes(file) == "earlier");
}

BOOST_AUTO_TEST_CASE(close_ticks_are_told_apart) {
  const Matrix values = testing::column({1.7e9, 1.7e9 + 10});
  const std::string picture = render(predicted_actual_figure(values, values, "y"), "a.svg");
  BOOST_TEST(picture.contains("1700000004<"));
}

}  // namespace
}  // namespace rbfn::plot
