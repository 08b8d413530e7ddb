// Small problems that RBF tools are known to get wrong, through the command line.

#include <sys/resource.h>

#include "cli/workspace_test.hpp"
#include "rbfn/models/fit.hpp"

namespace rbfn::cli {
namespace {

struct KnownValues : Workspace {
  /// The plain interpolant with the options given in place of its own.
  static std::string plain(const std::string& given) {
    std::string options = given;
    for (const auto& [name, value] :
         {std::pair("--centers", " all"), {"--degree", " -1"}, {"--lambda", " 0"}}) {
      options += given.contains(name) ? "" : std::string(" ") + name + value;
    }
    const bool has_width = given.contains("--sigma") || given.contains("--epsilon") ||
                           given.contains("--gamma") || given.contains("thin_plate");
    return has_width ? options : options + " --gamma 1";
  }

  testing::Verdict gives(const std::string& arguments, std::string_view query,
                         std::initializer_list<double> expected, double tolerance = 1e-9) const {
    fit(plain(arguments));
    return testing::near(predict(query), testing::column(expected), tolerance);
  }

  [[nodiscard]] testing::Outcome try_fit(const std::string& arguments) const {
    return run("rbfn fit -o m.json " + plain(arguments));
  }

  const std::string spline = " --kernel thin_plate_spline --degree 1";
};

BOOST_FIXTURE_TEST_SUITE(known_values, KnownValues)

BOOST_AUTO_TEST_CASE(each_way_to_give_a_width_has_its_own_meaning) {
  BOOST_TEST(gives("b.csv --gamma 1", "x\n0.5", {2.158396238384879}));
  BOOST_TEST(gives("b.csv --sigma 2", "x\n0.5", {2.321419167447929}));
  BOOST_TEST(gives("b.csv --epsilon 2", "x\n0.5", {1.432414454379652}));
  BOOST_TEST(gives("b.csv --gamma 0.1234567890123", "x\n0.5", {2.322020333089507}));
}

BOOST_AUTO_TEST_CASE(each_penalty_has_its_own_lambda) {
  BOOST_TEST(gives("b.csv --lambda 0.5", "x\n1", {2.140097762677317}));
  BOOST_TEST(gives("b.csv --lambda 0.5 --penalty weights", "x\n1", {2.238506226257098}));
  BOOST_TEST(gives("b.csv --kernel multiquadric --epsilon 1 --degree 0 --lambda 0.5", "x\n0.5",
                   {1.909650982572882}));
}

BOOST_AUTO_TEST_CASE(impossible_settings_are_bad_usage) {
  BOOST_TEST(try_fit("b.csv --lambda -0.1").failed(2, {"lambda", "at least 0"}));
  BOOST_TEST(try_fit("b.csv --sigma -1").failed(2, {"sigma", "greater than 0"}));
  BOOST_TEST(try_fit("b.csv --gamma 0").failed(2, {"gamma", "greater than 0"}));
  BOOST_TEST(try_fit("b.csv --gamma nan").failed(2, {"gamma", "finite"}));
}

BOOST_AUTO_TEST_CASE(a_kernel_too_wide_to_interpolate_is_refused) {
  write("d.csv", "x,y\n0,1\n1,3\n2,2\n3,5\n4,4\n5,6\n");
  BOOST_TEST(try_fit("d.csv --gamma 1e-4").failed(1, {"ill-conditioned", "width", "lambda"}));
}

BOOST_AUTO_TEST_CASE(the_automatic_width_follows_the_units) {
  const std::string options = " --kernel gaussian --centers all --degree -1 --lambda 0";
  fit("b.csv" + options);
  const Vector expected = predict("x\n0.5");
  write("d.csv", "x,y\n0,1\n1000,3\n2000,2\n");
  fit("d.csv" + options);
  BOOST_TEST(testing::near(predict("x\n500"), expected, 1e-6));
}

BOOST_AUTO_TEST_CASE(far_from_the_data_the_tail_remains) {
  write("d.csv", "x,y\n0,101\n1,103\n2,102\n");
  BOOST_TEST(gives("d.csv --lambda 0.1 --degree 0", "x\n10", {101.81071897083834}));
  BOOST_TEST(
      gives("d.csv --lambda 0.1 --degree 0 --penalty weights", "x\n10", {101.4015815085476}));
}

BOOST_AUTO_TEST_CASE(repeated_inputs) {
  write("d.csv", "x,y\n0,1\n1,3\n1,3\n2,2\n");
  BOOST_TEST(gives("d.csv", "x\n0.5", {2.158396238384879}));
  BOOST_TEST(fit(plain("d.csv"))["rank"] == 3);
  write("d.csv", "x,y\n0,1\n1,3\n1,5\n2,2\n");
  BOOST_TEST(gives("d.csv --penalty weights", "x\n1\n0.5", {4, 2.784075493886635}));
  BOOST_TEST(fit(plain("d.csv --penalty weights"))["rank"] == 3);
  BOOST_TEST(gives("d.csv --lambda 0.1", "x\n1", {3.813536397920451}));
  BOOST_TEST(try_fit("d.csv").failed(1, {"rows 2 and 3 (lines 3 and 4)"}));
  write("d.csv", "x,y\n0,NA\n1,3\n\n1,5\n2,2\n");
  BOOST_TEST(try_fit("d.csv --drop-missing").failed(1, {"rows 2 and 3 (lines 3 and 5)"}));
}

BOOST_AUTO_TEST_CASE(flat_points_do_not_determine_a_tail) {
  write("d.csv", "a,b,y\n0,0,1\n1,1,3\n2,2,2\n3,3,5\n");
  BOOST_TEST(try_fit("d.csv" + spline).failed(1, {"collinear", "tail"}));
  write("d.csv", "a,b,c,y\n0,0,1,1\n1,0,0,3\n0,1,0,2\n0.1,0.2,0.7,5\n0.3,0.3,0.4,4\n");
  BOOST_TEST(try_fit("d.csv" + spline).failed(1, {"coplanar", "tail"}));
}

BOOST_AUTO_TEST_CASE(the_thin_plate_spline_at_and_between_its_centres) {
  BOOST_TEST(gives("t.csv" + spline, "a,b\n1,1\n0.5,0.5", {5, 2.914363122164999}));
  BOOST_TEST(gives("t.csv --lambda 0.5" + spline, "a,b\n0.5,0.5", {2.861668149503354}));
}

BOOST_AUTO_TEST_CASE(gradients_at_a_centre) {
  fit(plain("b.csv"));
  BOOST_TEST(
      testing::near(predict("x\n1", "--gradient"), testing::column({3, 0.7494862009516035}), 1e-9));
  fit(plain("t.csv" + spline));
  BOOST_TEST(testing::near(predict("a,b\n1,1", "--gradient"),
                           testing::column({5, 2.017426281541279, 0.8047343533397426}), 1e-9));
}

BOOST_AUTO_TEST_CASE(very_few_points_or_centres) {
  write("d.csv", "x,y\n0,1\n0,1\n1,3\n1,3\n2,2\n2,2\n");
  BOOST_TEST(try_fit("d.csv --centers 4").failed(1, {"4 centres", "3 distinct"}));
  BOOST_TEST(gives("b.csv --centers 1 --degree 0", "x\n0.5", {2.475101986861841}));
  BOOST_TEST(fit("b.csv --centers 1")["epsilon"][0].get<double>() > 0);
  write("d.csv", "x,y\n2,5\n");
  BOOST_TEST(gives("d.csv", "x\n2\n3", {5, 1.839397205857212}));
  BOOST_TEST(gives("d.csv --degree 0", "x\n3", {5}));
}

BOOST_AUTO_TEST_CASE(nan_and_infinity_are_refused_with_their_place) {
  write("d.csv", "x,y\n0,1\nnan,3\n2,2\n");
  BOOST_TEST(try_fit("d.csv").failed(1, {"row 2", "column 'x'"}));
  write("d.csv", "x,y\n0,1\n1,3\n2,inf\n");
  BOOST_TEST(try_fit("d.csv").failed(1, {"row 3", "column 'y'"}));
  fit(plain("b.csv"));
  BOOST_TEST(try_predict("x\nnan\n", "--strict").failed(1, {"row 1", "column 'x'"}));
  BOOST_TEST(try_predict("x\ninf\n").failed(1, {"row 1", "column 'x'"}));
}

BOOST_AUTO_TEST_CASE(offsets_and_scales) {
  write("d.csv", "e,n,y\n500000.1,4649776.3,1\n500000.7,4649777.1,3\n500001.3,4649777.9,2\n");
  BOOST_TEST(gives("d.csv", "e,n\n500000.4,4649776.7", {2.158396238384879}, 1e-7));
  write("d.csv", "a,b,y\n0,0,1\n1e-18,0,3\n0,1e6,2\n1e-18,1e6,5\n2e-18,3e6,4\n");
  BOOST_TEST(gives("d.csv --scale standard" + spline, "a,b\n5e-19,500000", {2.937855128162503}));
}

BOOST_AUTO_TEST_CASE(constant_columns) {
  fit(plain("b.csv --scale standard"));
  const double expected = predict("x\n0.5")(0);
  write("d.csv", "x,c,y\n0,0.1,1\n1,0.1,3\n2,0.1,2\n");
  BOOST_TEST(gives("d.csv --scale standard", "x,c\n0.5,0.1", {expected}));
  write("d.csv", "x,y\n0,7\n1,7\n2,7\n");
  BOOST_TEST(gives("d.csv --degree 0 --lambda 0.1", "x\n0.5\n10", {7, 7}));
  BOOST_TEST(fit(plain("d.csv --degree 0 --lambda 0.1"))["r_squared"].is_null());
  BOOST_TEST(output("rbfn inspect m.json").contains("R^2 undefined"));
}

BOOST_AUTO_TEST_CASE(two_targets_equal_two_fits) {
  write("d.csv", "x,y,z\n0,1,10\n1,3,0\n2,2,-10\n");
  BOOST_TEST(
      gives("d.csv --target y --target z", "x\n0.5", {2.158396238384879, 6.859654540561801}));
}

BOOST_AUTO_TEST_CASE(columns_are_matched_by_name) {
  BOOST_TEST(gives("t.csv", "b,a\n1.5,0.25", {2.22724826314052}));
  BOOST_TEST(gives("t.csv" + spline, "b,a\n1.5,0.25", {2.94865438}, 1e-8));
  BOOST_TEST(try_predict("a\n0.25\n").failed(1, {"'b'"}));
  BOOST_TEST(try_predict("a,c\n0.25,1.5\n").failed(1, {"'b'"}));
}

BOOST_AUTO_TEST_CASE(labels_are_neither_numbers_nor_indices) {
  write("d.csv", "x,k\n0,1\n1,1\n2,9\n3,9\n4,5\n5,5\n");
  BOOST_TEST(gives("d.csv --task classification", "x\n1.4\n1.6", {1, 9}, 0));
}

BOOST_AUTO_TEST_CASE(a_million_predictions_need_no_matrix_of_16_gigabytes) {
  output("(echo x,y; seq 0 1999 | sed 's/.*/&,&/') >d.csv");
  fit(plain("d.csv --degree 1 --no-loo"));

  BOOST_TEST(
      output("awk 'BEGIN { print \"x\"; for (i = 0; i < 1e6; i++) printf \"%.3f\\n\", i / 500 }' |"
             "rbfn predict m.json - |"
             "awk 'NR > 1 && ($1 - (NR - 2) / 500) ^ 2 < 1e-16 { right++ } END { print right }'") ==
      "1000000\n");
  // The largest peak of any program that has run so far, in kilobytes.
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  BOOST_TEST(usage.ru_maxrss < 1'000'000);
}

BOOST_AUTO_TEST_CASE(an_exact_fit_too_large_for_memory_is_refused) {
  output("(echo x,y; seq 0 199999 | sed 's/.*/&,&/') >d.csv");
  BOOST_TEST(try_fit("d.csv --solver dense").failed(1, {"320 GB", "fewer centres"}));
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  output("(echo x,z,y; seq 0 999999 | sed 's/.*\\(...\\)/&,\\1,1/; s/^[0-9]*$/&,&,1/') >d.csv");
  BOOST_TEST(run("ulimit -v 1000000; rbfn fit d.csv --kernel linear --lambda 0")
                 .failed(1, {"memory", "fewer rows"}));
#endif
}

BOOST_AUTO_TEST_CASE(the_thread_count_changes_no_bit) {
  output(
      "awk 'BEGIN { print \"a,b,y\"; for (i = 1; i <= 5000; i++)"
      "printf \"%.17g,%.17g,%.17g\\n\", sin(i), cos(3 * i), sin(i) * cos(3 * i) }' >d.csv");
  const auto on = [&](const std::string& threads) {
    fit(plain("d.csv --centers 20 --seed 1 --threads " + threads));
    return read("m.json") + output("rbfn predict m.json d.csv --threads " + threads);
  };
  const std::string expected = on("1");
  BOOST_TEST((on("2") == expected && on("8") == expected));
}

BOOST_AUTO_TEST_CASE(leave_one_out_is_not_gcv) {
  const auto summary = fit(plain("b.csv --lambda 0.1"));
  BOOST_TEST(testing::near(summary["loo_mse"].get<double>(), 1.685358813591563, 1e-9));
  BOOST_TEST(testing::near(summary["gcv"].get<double>(), 1.88491443954088, 1e-9));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn::cli
