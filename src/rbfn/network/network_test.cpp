#include <cmath>
#include <numbers>

#include "rbfn/io/model_file.hpp"
#include "testing/plain_kernels.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {
namespace {

/// Its inputs are a number, two levels of a category, an hour, a longitude and a latitude.
NetworkParameters every_part() {
  using enum ColumnEncoding::Kind;
  const Encoding encoding{6,
                          {{number, 0},
                           {category, 1, 0, 0, Matrix{{1.0}, {-2.0}}},
                           {angle, 3, 0, 24},
                           {globe, 4, 5, 0, 30 * random_matrix(3, 3, 1)}}};
  const auto term = [](Kernel kernel, std::vector<Index> features, Index outputs,
                       std::uint32_t seed) {
    const Index size = std::ssize(features);
    const Matrix shear = random_matrix(size, size, seed).triangularView<Eigen::StrictlyLower>();
    return Term{kernel,
                {std::move(features), Vector::Zero(size), Vector::Constant(size, 20),
                 Vector::Ones(size), Vector::LinSpaced(size, 0, 2), shear},
                1,
                5 * random_matrix(4, 7, seed),
                random_matrix(4, outputs, seed + 1)};
  };
  const Expansion first{
      0,
      {term(Kernel::gaussian, indices_below(7), 1, 2), term(Kernel::matern52, {1, 0}, 1, 3)},
      {1, {0}, column({1}), column({2})},
      column({0.5, 0.25}),
      DeviationParameters{column({0.09}), 1}};
  const Expansion second{1,
                         {term(Kernel::matern32, {2, 3, 5}, 2, 4)},
                         {},
                         {},
                         DeviationParameters{column({1e-4, 1e-4}), 1}};
  return {encoding, {first, second}, {{Link::Kind::log, 1.5}, {Link::Kind::angle, 1, 360, -180}}};
}

BOOST_AUTO_TEST_CASE(a_network_is_its_encoding_terms_and_links) {
  const NetworkParameters parameters = every_part();
  const Matrix x{{0.7, 0, 1, 6, 90, 0}};
  Matrix u(1, 7);
  u << 0.7, -2, 0, 24 / (2 * std::numbers::pi), parameters.encoding.columns[3].table.row(1);
  const auto value_of = [&](const Term& term) -> Matrix {
    return plain_kernel_matrix(term.kernel, term.map.apply(u), term.map.apply(term.centers)) *
           term.weights;
  };
  const std::vector<Term>& terms = parameters.expansions[0].terms;
  const double f = value_of(terms[0])(0) + value_of(terms[1])(0) + 0.5 + 0.25 * (0.7 - 1) / 2;
  const Matrix direction = value_of(parameters.expansions[1].terms[0]);
  const Network network(parameters);
  BOOST_TEST(near(
      network.predict(x),
      Matrix{{1.5 * std::exp(f), std::atan2(direction(1), direction(0)) * 180 / std::numbers::pi}},
      1e-13));
  BOOST_TEST(near(network.deviation(x)(0), 0.3 * 1.5 * std::exp(f), 1e-13));
  BOOST_TEST(near(network.interval(x).high(0), std::exp(f + 1.96 * 0.3), 1e-4));
  BOOST_TEST(near(network.interval(x).low(0), std::exp(f - 1.96 * 0.3), 1e-4));
}

BOOST_AUTO_TEST_CASE(gradients_pass_through_every_part) {
  const Network network(every_part());
  const Matrix x = 10 * random_matrix(6, 6, 9);
  for (const Index target : {0, 1}) {
    BOOST_TEST(
        near(network.gradient(x, target),
             central_differences(
                 x, [&](const Matrix& at) -> Vector { return network.predict(at).col(target); }),
             1e-6));
  }
}

BOOST_AUTO_TEST_CASE(every_part_is_saved_in_both_forms) {
  const Model model{Network(every_part())};
  const Matrix x = 10 * random_matrix(6, 6, 9);
  for (const std::string& bytes : {model_to_json({model}), model_to_cbor({model})}) {
    BOOST_TEST(near(model_from_json(bytes).model.predict(x), model.predict(x), 0));
  }
}

}  // namespace

}  // namespace rbfn::testing
