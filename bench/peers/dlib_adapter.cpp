// dlib, with samples of a size that is fixed at compile time, its LAPACK bindings and its threads.

#include <dlib/mlp.h>
#include <dlib/revision.h>
#include <dlib/svm.h>
#include <dlib/threads.h>

#include "task.hpp"

namespace rbfn::bench {
namespace {

template <long kInputs>
using Point = dlib::matrix<double, kInputs, 1>;

template <long kInputs>
std::vector<Point<kInputs>> to_points(const Values& values) {
  std::vector<Point<kInputs>> points(values.rows);
  for (long i = 0; i < values.rows; ++i) {
    for (long k = 0; k < kInputs; ++k) {
      points[i](k) = values(i, k);
    }
  }
  return points;
}

void serve_perceptron(const Task& task) {
  const auto x = to_points<2>(task.matrix("x"));
  const auto queries = to_points<2>(task.matrix("queries"));
  const Values y = task.matrix("y");
  // Its logistic units take 16 times the rate of tanh units to make the same steps.
  dlib::mlp::kernel_1a network(2, std::lround(task.number("hidden")), 0, 1,
                               16 * task.number("learning-rate"), task.number("momentum"));
  const std::vector<dlib::matrix<double, 0, 1>> samples(x.begin(), x.end());
  const long steps = std::lround(task.number("epochs")) * y.rows;
  Values predicted(std::ssize(queries), 1);
  task.serve(
      [&] {
        network.reset();
        for (long step = 0; step < steps; ++step) {
          network.train(samples[step % y.rows], (y(step % y.rows, 0) + 1) / 2);
        }
      },
      [&] {
        for (long i = 0; i < predicted.rows; ++i) {
          predicted(i, 0) = network(queries[i])(0) - 0.5;
        }
        return predicted;
      });
}

/// Runs `predict` for each row, on all cores if there are many.
void for_each_row(const Task& task, long rows, const std::function<void(long)>& predict) {
  const bool is_single = rows == 1 || task.kind == "predict_one";
  dlib::parallel_for(is_single ? 0 : std::thread::hardware_concurrency(), 0, rows, predict);
}

/// A support vector machine with Platt's probabilities, from the three folds of dlib's example.
void serve_classifier(const Task& task) {
  using Kernel = dlib::radial_basis_kernel<Point<2>>;
  const auto x = to_points<2>(task.matrix("x"));
  const auto queries = to_points<2>(task.matrix("queries"));
  const Values y = task.matrix("y");
  const dlib::svm_c_trainer<Kernel> trainer(Kernel(task.number("gamma")),
                                            1 / task.number("lambda"));
  dlib::probabilistic_decision_function<Kernel> function;
  Values predicted(std::ssize(queries), 1);
  task.serve_model(
      [&] { function = dlib::train_probabilistic_decision_function(trainer, x, y.data, 3); },
      [&] {
        for_each_row(task, predicted.rows,
                     [&](long i) { predicted(i, 0) = function(queries[i]) - 0.5; });
      },
      [&] { return predicted; });
}

/// The ways to a Gaussian network.
template <long kInputs>
struct Regression {
  using Kernel = dlib::radial_basis_kernel<Point<kInputs>>;
  using Function = dlib::decision_function<Kernel>;

  const Task& task;
  std::vector<Point<kInputs>> x = to_points<kInputs>(task.matrix("x"));
  Values y = task.matrix("y");

  [[nodiscard]] Function by_cholesky() const {
    const Kernel kernel(task.number("gamma"));
    const double lambda = task.number("lambda");
    dlib::matrix<double> system(y.rows, y.rows);
    dlib::parallel_for(0, y.rows, [&](long i) {
      for (long j = 0; j <= i; ++j) {
        system(i, j) = system(j, i) = kernel(x[i], x[j]) + (i == j ? lambda : 0);
      }
    });
    const dlib::cholesky_decomposition<dlib::matrix<double>> factor(system);
    return {factor.solve(dlib::mat(y.data)), 0, kernel, dlib::mat(x)};
  }

  /// Given no centres, the trainer picks up to 400 rows.
  [[nodiscard]] Function by_trainer() const {
    dlib::krr_trainer<Kernel> trainer;
    trainer.set_kernel(Kernel(task.number("gamma")));
    if (task.kind == "lambda_path") {
      trainer.set_basis(std::vector(x.begin(), x.begin() + std::lround(task.number("centers"))));
      trainer.set_search_lambdas(dlib::mat(task.grids.at("path_lambdas")));
      return trainer.train(x, y.data);
    }
    if (task.has_kmeans()) {
      std::vector<Point<kInputs>> centers;
      dlib::pick_initial_centers(std::lround(task.number("centers")), centers, x);
      dlib::find_clusters_using_kmeans(x, centers);
      trainer.set_basis(centers);
    }
    trainer.set_lambda(task.number("lambda"));
    return trainer.train(x, y.data);
  }

  /// The width and the lambda with the least leave-one-out error, a width on each thread.
  [[nodiscard]] Function by_search() const {
    const std::vector<double>& gammas = task.grids.at("gammas");
    std::vector<Function> functions(gammas.size());
    std::vector<double> errors(gammas.size());
    dlib::parallel_for(0, std::ssize(gammas), [&](long k) {
      dlib::krr_trainer<Kernel> trainer;
      trainer.set_kernel(Kernel(gammas[k]));
      trainer.set_search_lambdas(dlib::mat(task.grids.at("search_lambdas")));
      std::vector<double> left_out;
      functions[k] = trainer.train(x, y.data, left_out);
      errors[k] = dlib::mean_squared_error(left_out, y.data);
    });
    return functions[std::min_element(errors.begin(), errors.end()) - errors.begin()];
  }

  [[nodiscard]] Function fit() const {
    return task.kind == "search"                        ? by_search()
           : task.has_kmeans() || task.variant == "krr" ? by_trainer()
                                                        : by_cholesky();
  }
};

template <long kInputs>
void serve_network(const Task& task) {
  const Regression<kInputs> regression{task};
  const auto queries = to_points<kInputs>(task.matrix("queries"));
  const std::string saved = task.file("dat");
  typename Regression<kInputs>::Function function;
  Values predicted(std::ssize(queries), 1);
  task.serve_model(
      [&] {
        function = regression.fit();
        if (task.loads()) {
          dlib::serialize(saved) << function;
        }
      },
      [&] {
        if (task.loads()) {
          dlib::deserialize(saved) >> function;
        }
        for_each_row(task, predicted.rows, [&](long i) { predicted(i, 0) = function(queries[i]); });
      },
      [&] { return predicted; });
}

void adapt(const Task& task) {
  if (task.options.contains("task")) {
    return task.options.contains("hidden") ? serve_perceptron(task) : serve_classifier(task);
  }
  const std::map<long, void (*)(const Task&)> by_inputs{{2, serve_network<2>},
                                                        {3, serve_network<3>},
                                                        {8, serve_network<8>},
                                                        {12, serve_network<12>},
                                                        {64, serve_network<64>}};
  by_inputs.at(task.matrix("x").columns)(task);
}

}  // namespace
}  // namespace rbfn::bench

int main(int argc, char** argv) {
  return rbfn::bench::Task::main(
      argc, argv,
      "dlib: " + std::to_string(DLIB_MAJOR_VERSION) + "." + std::to_string(DLIB_MINOR_VERSION),
      rbfn::bench::adapt);
}
