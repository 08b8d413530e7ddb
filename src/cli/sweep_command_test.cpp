#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <cmath>
#include <sstream>

#include "cli/workspace_test.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/models/fit.hpp"

namespace rbfn::cli {
namespace {

using testing::near;

/// The numbers of a CSV file without its header, in which the rules count from 1.
Matrix numbers_of(const Workspace& folder, const std::string& file, Index columns) {
  std::istringstream text(folder.output("tail -n +2 " + file +
                                        " | tr , ' ' | sed 's/loo/1/; s/gcv/2/; s/likelihood/3/'"));
  const std::vector<double> all{std::istream_iterator<double>(text), {}};
  return Matrix::Map(all.data(), columns, std::ssize(all) / columns).transpose();
}

std::string csv_of(const Matrix& x, const Vector& y) {
  std::string text = "a,b,y\n";
  for (Index row = 0; row < x.rows(); ++row) {
    text += fmt::format("{},{},{}\n", x(row, 0), x(row, 1), y(row));
  }
  return text;
}

Matrix gaussians(const Matrix& a, const Matrix& b) {
  return Matrix::NullaryExpr(a.rows(), b.rows(), [&](Index i, Index j) {
    return std::exp(-8 * (a.row(i) - b.row(j)).squaredNorm());
  });
}

struct SweepFolder : Workspace {
  Matrix x = testing::random_matrix(70, 2, 1);
  Vector y = x.col(0).array().sin() + 0.4 * testing::random_matrix(70, 1, 2).array();

  SweepFolder() {
    write("train.csv", csv_of(x.topRows(50), y.head(50)));
    write("test.csv", csv_of(x.bottomRows(20), y.tail(20)));
  }
};

BOOST_FIXTURE_TEST_SUITE(sweep_command, SweepFolder)

BOOST_AUTO_TEST_CASE(a_formula_gives_the_errors_and_choices_of_plain_algebra) {
  constexpr Index kRows = 40;
  for (const char* penalty : {"kernel", "weights"}) {
    output(fmt::format(
        "rbfn sweep --formula 'sin(3*x1)*x2' --domain 0:1,-1:2 --rows 40 --fresh-rows 30 "
        "--noise 0.2 --seeds 7 --gamma 8 --centers all --degree -1 --penalty {} "
        "--lambdas log:1e-4:10:21 --figures none --out s",
        penalty));
    RandomStream random(7);
    Matrix points(70, 2);
    Vector targets(70);
    for (Index row = 0; row < 70; ++row) {
      points(row, 0) = random.uniform();
      points(row, 1) = 3 * random.uniform() - 1;
      targets(row) =
          std::sin(3 * points(row, 0)) * points(row, 1) + (row < kRows ? 0.2 : 0) * random.normal();
    }
    // Either penalty is a Gaussian process: the second has the kernel K K'.
    Matrix covariance = gaussians(points, points.topRows(kRows));
    if (penalty == std::string("weights")) {
      covariance = covariance * covariance.topRows(kRows);
    }
    const Matrix curve = numbers_of(*this, "s/sweep.csv", 3);
    Matrix criteria(curve.rows(), 3);
    for (Index i = 0; i < curve.rows(); ++i) {
      const Matrix one = Matrix::Identity(kRows, kRows);
      const Eigen::LLT<Matrix> factor(covariance.topRows(kRows) + curve(i, 1) * one);
      const Vector weights = factor.solve(targets.head(kRows));
      const Vector diagonal = factor.solve(one).diagonal();
      BOOST_TEST(
          near(curve(i, 2), (covariance * weights - targets).tail(30).squaredNorm() / 30, 1e-7));
      criteria.row(i) << weights.cwiseQuotient(diagonal).norm(), weights.norm() / diagonal.sum(),
          kRows * std::log(weights.dot(targets.head(kRows))) +
              2 * factor.matrixLLT().diagonal().array().log().sum();
    }
    const Matrix rules = numbers_of(*this, "s/sweep_rules.csv", 5);
    for (Index rule = 0; rule < 3; ++rule) {
      Index least = 0;
      criteria.col(rule).minCoeff(&least);
      BOOST_TEST(rules(rule, 2) == curve(least, 1));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_seed_is_the_fit_with_that_seed) {
  output("awk -F, '{print $3 \";\" $2 \";\" $1}' test.csv > turned.csv");
  output(
      "rbfn sweep train.csv --test turned.csv --centers 9 --sigma 1 --seeds 4-5 --lambdas 0.3,2 "
      "--out s");
  const Matrix curve = numbers_of(*this, "s/sweep.csv", 3);
  const Matrix seeds = numbers_of(*this, "s/sweep_seeds.csv", 5);
  BOOST_TEST_REQUIRE(curve.rows() == 4);
  const auto error_of = [&](double seed, double lambda) {
    fit(fmt::format("train.csv --centers 9 --sigma 1 --seed {} --lambda {}", seed, lambda));
    return (predict(read("test.csv")) - y.tail(20)).squaredNorm() / 20;
  };
  BOOST_TEST(near(curve(3, 2), error_of(5, 2), 1e-9));
  BOOST_TEST(near(seeds(0, 1), error_of(4, 0), 1e-9));
  BOOST_TEST(seeds(0, 3) == curve.col(2).head(2).minCoeff());
  BOOST_TEST((seeds(0, 4) == 1) == (seeds(0, 3) < seeds(0, 1)));
  BOOST_TEST(read("s/sweep.svg").contains("median"));
}

BOOST_AUTO_TEST_CASE(files_without_a_header_may_have_the_target_first) {
  output(
      "for f in train test; do awk -F, 'NR > 1 {print $3 \",\" $1 \",\" $2}' $f.csv > $f.txt; "
      "done");
  const std::string options =
      " --centers 9 --sigma 1 --seeds 1-2 --lambdas 0.3 --figures none --out ";
  output("rbfn sweep train.csv --test test.csv" + options + "named");
  output("rbfn sweep train.txt --test test.txt --target 1" + options + "bare");
  BOOST_TEST(read("bare/sweep.csv") == read("named/sweep.csv"));
}

BOOST_AUTO_TEST_CASE(the_default_grid_has_zero_and_spans_the_best_lambda_in_any_unit) {
  for (const char* weight : {"1e-6", "1e6"}) {
    output(fmt::format("awk -F, '{{print (NR > 1 ? {} : \"w\") \",\" $0}}' train.csv > w.csv",
                       weight));
    output("rbfn sweep w.csv --weight w --centers 30 --sigma 1 --seeds 1-3 --figures none --out s");
    const Matrix curve = numbers_of(*this, "s/sweep.csv", 3);
    const Vector best = numbers_of(*this, "s/sweep_seeds.csv", 5).col(2);
    BOOST_TEST(curve.rows() == 3 * 61);
    BOOST_TEST(curve(0, 1) == 0);
    BOOST_TEST((best.array() > curve(1, 1) && best.array() < curve(60, 1)).all());
  }
}

BOOST_AUTO_TEST_CASE(a_study_file_gives_the_same_bytes_on_any_threads) {
  write("s.toml",
        "[data]\ngenerator = 'runge'\nrows = 30\nnoise = 0.1\n[sweep]\nseeds = '1-4'\n"
        "[[models]]\ncenters = 10\n");
  BOOST_TEST(output("rbfn study s.toml --out a --threads 1") ==
             output("rbfn sweep --generator runge --rows 30 --noise 0.1 --seeds 1-4 --centers 10 "
                    "--out b --threads 3"));
  output("diff -r a b");
}

BOOST_AUTO_TEST_CASE(a_stopped_sweep_resumes_to_the_same_bytes) {
  const std::string sweep = "rbfn sweep train.csv --sigma 1 --figures none --out ";
  output(sweep + "whole");
  // The limit on a file's size cuts the checkpoint short.
  BOOST_TEST(run("ulimit -f 16; " + sweep + "cut").status == 1);
  BOOST_TEST(run(sweep + "cut --seeds 1-30").failed(1, {"other settings"}));
  BOOST_TEST(run(sweep + "cut").failed(0, {"resuming"}));
  output("diff -r whole cut");
}

BOOST_AUTO_TEST_CASE(a_lambda_with_no_fit_has_no_error) {
  const std::string text =
      output("rbfn sweep train.csv --centers all --sigma 20 --seeds 1 --lambdas 0,1 --out s");
  BOOST_TEST(text.contains("had no fit"));
  BOOST_TEST(read("s/sweep.csv").starts_with("seed,lambda,mse\n1,0,\n1,1,0."));
}

BOOST_AUTO_TEST_CASE(mistakes_get_their_place_and_cause) {
  const auto sweep = [&](const char* options) {
    return run(fmt::format("rbfn sweep {}", options));
  };
  BOOST_TEST(sweep("--formula 'sin(3*x1)*x3' --domain 0:1,0:2")
                 .failed(2, {"position 11", "x3", "2 ranges"}));
  BOOST_TEST(sweep("--formula '2x' --domain 0:1").failed(2, {"position 2", "*"}));
  BOOST_TEST(sweep("--formula 'y=x' --domain 0:1,0:1").failed(2, {"position 2", "right side"}));
  BOOST_TEST(sweep("--formula '1,5*x' --domain 0:1").failed(2, {"decimal point"}));
  BOOST_TEST(sweep("--formula x --domain 1:0").failed(2, {"LOW:HIGH"}));
  BOOST_TEST(sweep("--formula 'log(x)' --domain -1:1").failed(1, {"undefined at (-"}));
  BOOST_TEST(sweep("train.csv --noise 1").failed(2, {"--noise", "a file"}));
  BOOST_TEST(sweep("train.csv --generator runge").failed(2, {"only one"}));
  BOOST_TEST(sweep("train.csv --test b.csv").failed(1, {"'a'"}));
  BOOST_TEST(sweep("train.csv --centers 99 --lambdas 1").failed(1, {"99"}));
  BOOST_TEST(sweep("train.csv --centers 9 --lambdas 1 --figures none").succeeded());
}

BOOST_AUTO_TEST_CASE(a_numeric_key_of_a_study_becomes_an_axis) {
  write("s.toml",
        "[data]\nfile = 'train.csv'\n[protocol]\nnested = false\n[[models]]\nsigma = 1\n"
        "[models.grid]\nkernel = ['gaussian', 'matern32']\nlambda = [0.001, 0.1, 10]\n");
  output("rbfn study s.toml --out s");
  const std::string figure = read("s/errors.svg");
  BOOST_TEST(figure.contains(">kernel matern32<"));
  BOOST_TEST(figure.contains(">λ<"));
}

BOOST_AUTO_TEST_CASE(a_latex_table_keeps_text_as_text_and_rounds_numbers) {
  write("r.csv", "name,test_mse,n\n\\input{x} & 5%_λ,0.000012345,1200000\n[b],-12.3456,\n");
  BOOST_TEST(output("rbfn table r.csv --width 6")
                 .contains("name & test mse & n \\\\\n\\midrule\n"
                           "\\textbackslash{}input\\{x\\} \\& 5\\%\\_$\\lambda$ & "
                           "$1.23{\\times}10^{-5}$ & $1200000$ \\\\\n"
                           "{[}b] & $-12.3$ & -- \\\\\n\\bottomrule"));
  BOOST_TEST(output("rbfn table r.csv --width 2 | grep -c toprule") == "2\n");
  BOOST_TEST(output("rbfn table r.csv --column n --where 'name=[b]'")
                 .contains("\\midrule\n-- \\\\\n\\bottomrule"));
  BOOST_TEST(output("printf 'n;mse\\n513.490;-16,354\\n7;0,25\\n' | rbfn table -")
                 .contains("$513490$ & $-16.4$ \\\\\n$7$ & $0.250$"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn::cli
