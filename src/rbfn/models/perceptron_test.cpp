#include "rbfn/perceptron/perceptron.hpp"

#include "rbfn/core/names.hpp"
#include "rbfn/data/generators.hpp"
#include "rbfn/data/metrics.hpp"
#include "rbfn/models/fit.hpp"
#include "testing/support.hpp"

namespace rbfn {
using testing::column;
using testing::near;
using testing::refuses;

BOOST_AUTO_TEST_SUITE(perceptron)

BOOST_AUTO_TEST_CASE(defaults_fit_unscaled_data) {
  Sample data = friedman(900, 5, 0.5, 1);
  data.x.col(0) = 1e6 * data.x.col(0).array() + 4e9;
  data.x.col(3) *= 1e-9;
  data.y = 1e4 * data.y.array() - 1e8;
  for (const auto activation : {Activation::tanh, Activation::logistic, Activation::relu}) {
    const auto [model, summary] = fit(data.x.topRows(500), data.y.topRows(500),
                                      {.model = ModelKind::mlp, .mlp = {.activation = activation}});
    const auto test =
        regression_metrics(data.y.bottomRows(400), model.predict(data.x.bottomRows(400)));
    BOOST_TEST(test.r_squared.value_or(0) > 0.9, name_of(activation));
    const auto train = regression_metrics(data.y.topRows(500), model.predict(data.x.topRows(500)));
    BOOST_TEST(near(summary.training_mse, train.mse, 1e-9));
  }
}

BOOST_AUTO_TEST_CASE(classifies_with_the_labels_given) {
  const Matrix x = column({0, 1, 2, 3, 4, 5});
  for (const Matrix& labels : {column({1, 1, 9, 9, 5, 5}), column({7, 7, 7, -2, -2, -2})}) {
    const Model model =
        fit(x, labels, {.task = Task::classification, .model = ModelKind::mlp}).model;
    BOOST_TEST((model.predict(x) == labels));
    BOOST_TEST(model.probabilities(x).rowwise().maxCoeff().minCoeff() > 0.6);
  }
}

BOOST_AUTO_TEST_CASE(gradient_equals_finite_differences_in_the_datas_units) {
  const Matrix x = 30 * testing::random_matrix(40, 2, 1);
  const Model model = fit(x, 5 * testing::random_matrix(40, 2, 2),
                          {.model = ModelKind::mlp, .mlp = {.hidden = {9, 4}, .epochs = 20}})
                          .model;
  const RowVector shift{{0, 1e-4}};
  const Matrix rise = model.predict(x.rowwise() + shift) - model.predict(x.rowwise() - shift);
  BOOST_TEST(near(model.gradient(x, 1).col(1), rise.col(1) / 2e-4, 1e-7));
}

BOOST_AUTO_TEST_CASE(row_weights_count_rows) {
  const Model model = fit(column({0, 0, 1, 1}), column({0, 4, 2, 99}),
                          {.model = ModelKind::mlp, .row_weights = column({3, 1, 1, 0})})
                          .model;
  BOOST_TEST(near(model.predict(column({0, 1})), column({1, 2}), 0.1));
}

BOOST_AUTO_TEST_CASE(constant_columns_have_no_effect) {
  const Model model = fit(Matrix{{0, 0.1}, {1, 0.1}, {2, 0.1}}, Matrix{{1, 7}, {3, 7}, {2, 7}},
                          {.model = ModelKind::mlp})
                          .model;
  const Matrix predicted = model.predict(Matrix{{1, 0.1}, {1, 50}});
  BOOST_TEST(near(predicted, Matrix{{3, 7}, {3, 7}}, 1e-6));
}

BOOST_AUTO_TEST_CASE(divergence_is_refused_even_when_the_loss_is_finite) {
  const auto training = [](Task task, Index epochs) {
    return [=] {
      (void)fit(column({0, 1, 2}), column({1, 3, 2}),
                {.task = task,
                 .model = ModelKind::mlp,
                 .mlp = {.hidden = {8}, .epochs = epochs, .learning_rate = 1e6}});
    };
  };
  BOOST_TEST(refuses(training(Task::regression, 200), {"divergence", "learning rate 1e+06"}));
  BOOST_TEST(refuses(training(Task::regression, 1), {"divergence"}));
  BOOST_TEST(refuses(training(Task::classification, 200), {"divergence"}));
}

BOOST_AUTO_TEST_CASE(settings_of_the_other_model_are_refused) {
  BOOST_TEST(refuses([] { check_options(FitOptions{.mlp = {.epochs = 3}}); }, {"model to mlp"}));
  BOOST_TEST(refuses([] { check_options({.model = ModelKind::mlp, .sigma = 1.0}); }, {"width"}));
  BOOST_TEST(refuses([] { check_options(PerceptronOptions{.momentum = 1}); }, {"momentum = 1"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rbfn
