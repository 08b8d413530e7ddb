// ALGLIB's free edition. It has no threads of its own, so predictions use its thread-safe calls.

#include <libalglib/dataanalysis.h>
#include <libalglib/interpolation.h>

#include <cmath>

#include "task.hpp"

namespace rbfn::bench {
namespace {

alglib::real_2d_array side_by_side(const Values& left, const Values& right) {
  alglib::real_2d_array both;
  both.setlength(left.rows, left.columns + right.columns);
  for (long i = 0; i < left.rows; ++i) {
    for (long k = 0; k < both.cols(); ++k) {
      both[i][k] = k < left.columns ? left(i, k) : right(i, k - left.columns);
    }
  }
  return both;
}

void serve_spline(const Task& task, const Values& x, const Values& y, const Values& queries) {
  const alglib::real_2d_array rows = side_by_side(x, y);
  const bool gradient = task.kind == "gradient";
  alglib::rbfmodel model;
  Values predicted(queries.rows, gradient ? x.columns : y.columns);
  const auto fit = [&] {
    alglib::rbfreport report;
    alglib::rbfcreate(x.columns, y.columns, model);
    alglib::rbfsetpoints(model, rows);
    const std::string& kernel = task.options.at("kernel");
    const double lambda = task.number("lambda");
    if (kernel == "linear") {
      alglib::rbfsetalgobiharmonic(model, lambda);
    } else if (kernel == "multiquadric") {
      alglib::rbfsetalgomultiquadricmanual(model, 1 / task.number("epsilon"), lambda);
    } else {
      alglib::rbfsetalgothinplatespline(model, lambda);
    }
    task.number("degree") > 0 ? alglib::rbfsetlinterm(model) : alglib::rbfsetconstterm(model);
    alglib::rbfbuildmodel(model, report);
  };
  const auto predict = [&] {
#pragma omp parallel
    {
      alglib::rbfcalcbuffer buffer;
      alglib::rbfcreatecalcbuffer(model, buffer);
      alglib::real_1d_array point;
      alglib::real_1d_array value;
      alglib::real_1d_array slopes;
      point.setlength(x.columns);
#pragma omp for
      for (long i = 0; i < queries.rows; ++i) {
        for (long k = 0; k < x.columns; ++k) {
          point[k] = queries(i, k);
        }
        gradient ? alglib::rbftsdiffbuf(model, buffer, point, value, slopes)
                 : alglib::rbftscalcbuf(model, buffer, point, value);
        for (long k = 0; k < predicted.columns; ++k) {
          predicted(i, k) = gradient ? slopes[k] : value[k];
        }
      }
    }
  };
  task.serve_model(fit, predict, [&] { return predicted; });
}

/// The Gaussians of each row, then a 1.
alglib::real_2d_array gaussians(const Values& x, const alglib::real_2d_array& centers,
                                double gamma) {
  alglib::real_2d_array design;
  design.setlength(x.rows, centers.rows() + 1);
#pragma omp parallel for
  for (long i = 0; i < x.rows; ++i) {
    for (long j = 0; j < centers.rows(); ++j) {
      double squares = 0;
      for (long k = 0; k < x.columns; ++k) {
        squares += (x(i, k) - centers[j][k]) * (x(i, k) - centers[j][k]);
      }
      design[i][j] = std::exp(-gamma * squares);
    }
    design[i][centers.rows()] = 1;
  }
  return design;
}

void serve_clusters(const Task& task, const Values& x, const Values& y, const Values& queries) {
  const alglib::real_2d_array points = side_by_side(x, Values(0, 0));
  const long count = std::lround(task.number("centers"));
  alglib::kmeansreport clusters;
  alglib::real_1d_array targets;
  alglib::real_1d_array weights;
  targets.setcontent(y.rows, y.data.data());
  weights.setlength(count + 1);
  const auto fit = [&] {
    alglib::clusterizerstate state;
    alglib::clusterizercreate(state);
    alglib::clusterizersetseed(state, 1);
    alglib::clusterizersetpoints(state, points, 2);
    alglib::clusterizerrunkmeans(state, count, clusters);
    const alglib::real_2d_array design = gaussians(x, clusters.c, task.number("gamma"));
    alglib::real_2d_array gram;
    gram.setlength(count + 1, count + 1);
    alglib::rmatrixsyrk(count + 1, x.rows, 1, design, 0, 0, 2, 0, gram, 0, 0, true);
    alglib::rmatrixgemv(count + 1, x.rows, 1, design, 0, 0, 1, targets, 0, 0, weights, 0);
    for (long j = 0; j < count; ++j) {
      gram[j][j] += task.number("lambda");
    }
    alglib::ae_int_t status = 0;
    alglib::spdmatrixsolvefast(gram, count + 1, true, weights, status);
  };
  task.serve(fit, [&] {
    Values predicted(queries.rows, 1);
    alglib::real_1d_array values;
    values.attach_to_ptr(queries.rows, predicted.data.data());
    alglib::rmatrixgemv(queries.rows, count + 1, 1,
                        gaussians(queries, clusters.c, task.number("gamma")), 0, 0, 0, weights, 0,
                        0, values, 0);
    return predicted;
  });
}

void adapt(const Task& task) {
  (task.has_kmeans() ? serve_clusters : serve_spline)(task, task.matrix("x"), task.matrix("y"),
                                                      task.matrix("queries"));
}

}  // namespace
}  // namespace rbfn::bench

int main(int argc, char** argv) {
  return rbfn::bench::Task::main(argc, argv, "ALGLIB: " RBFN_ALGLIB_VERSION, rbfn::bench::adapt);
}
