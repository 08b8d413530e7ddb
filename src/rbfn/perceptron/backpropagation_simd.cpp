#include <algorithm>
#include <array>
#include <random>

#include "rbfn/core/parallel.hpp"
#include "rbfn/perceptron/backpropagation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rbfn/perceptron/backpropagation_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

#include "rbfn/perceptron/packed_layers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rbfn::internal::HWY_NAMESPACE {
namespace {

// Knuth's MMIX generator, of which only the good upper bits are used. A draw from RandomStream
// would cost as much as a narrow network's whole step.
using RowEngine =
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>;

/// Samples are laid out this many at a time, well before they are read: a vector load of values
/// that were just stored one by one has to wait for them.
constexpr Index kChunk = 64;

Index draw_row(const TrainingRun& run, RowEngine& engine) {
  const double uniform = static_cast<double>(static_cast<std::int64_t>(engine() >> 12U)) * 0x1p-52;
  const Vector& sums = run.cumulative_weights;
  if (sums.size() == 0) {
    return static_cast<Index>(uniform * static_cast<double>(run.train.x.cols()));
  }
  const double* last = sums.data() + sums.size() - 1;
  return std::upper_bound(sums.data(), last, uniform * *last) - sums.data();
}

template <class Pack>
void put_column(const Matrix& from, Index column, Index run, double* to) {
  const double* values = from.col(column).data();
  for (Index unit = 0, units = from.rows(); unit < units; ++unit) {
    to[Pack::slot(unit, run)] = values[unit];
  }
}

/// Trains as many runs as one pack holds. Spare lanes keep weights and samples of 0.
template <class Pack>
class Batch {
 public:
  explicit Batch(std::span<TrainingRun* const> runs)
      : runs_(runs),
        pack_(runs.front()->layers),
        x_(Matrix::Zero(Pack::length(runs.front()->train.x.rows()), kChunk)),
        y_(Matrix::Zero(Pack::length(runs.front()->train.y.rows()), kChunk)) {}

  void train(const DescentSchedule& schedule) {
    const Index measured = schedule.curves ? schedule.epochs : 1;
    for (Index lane = 0; lane < std::ssize(runs_); ++lane) {
      TrainingRun& run = *runs_[lane];
      pack_.load(lane, run.layers);
      engines_[lane].seed(run.seed);
      run.train_mse.resize(measured, run.train.y.rows());
      run.test_mse.resize(run.test.x.cols() > 0 ? measured : 0, run.train.y.rows());
    }
    measure(&TrainingRun::train, &TrainingRun::train_mse, 0);
    for (TrainingRun* run : runs_) {
      run->starting_mse = run->train_mse.row(0).mean();
    }
    for (Index epoch = 0; epoch < schedule.epochs; ++epoch) {
      const double left = 1 - static_cast<double>(epoch) / static_cast<double>(schedule.epochs);
      run_epoch(schedule.learning_rate * (schedule.decay ? left : 1), schedule.momentum);
      if (const Index row = epoch - (schedule.epochs - measured); row >= 0) {
        measure(&TrainingRun::train, &TrainingRun::train_mse, row);
        measure(&TrainingRun::test, &TrainingRun::test_mse, row);
      }
    }
    for (Index lane = 0; lane < std::ssize(runs_); ++lane) {
      pack_.store(lane, runs_[lane]->layers);
    }
  }

 private:
  void put_sample(const SampleColumns& samples, Index sample, Index lane, Index place) {
    put_column<Pack>(samples.x, sample, lane, x_.col(place).data());
    put_column<Pack>(samples.y, sample, lane, y_.col(place).data());
  }

  void run_epoch(double learning_rate, double momentum) {
    for (Index left = runs_.front()->train.x.cols(); left > 0; left -= kChunk) {
      throw_if_stopped();
      const Index count = std::min(left, kChunk);
      for (Index lane = 0; lane < std::ssize(runs_); ++lane) {
        const TrainingRun& run = *runs_[lane];
        for (Index place = 0; place < count; ++place) {
          put_sample(run.train, draw_row(run, engines_[lane]), lane, place);
        }
      }
      for (Index place = 0; place < count; ++place) {
        pack_.step(x_.col(place).data(), y_.col(place).data(), learning_rate, momentum);
      }
      pack_.flush_velocities();
    }
  }

  void measure(SampleColumns TrainingRun::* part, Matrix TrainingRun::* mse, Index row) {
    const typename Pack::Tag tag;
    const Index samples = (runs_.front()->*part).x.cols();
    Vector sums = Vector::Zero(y_.rows());
    for (Index first = 0; first < samples; first += kChunk) {
      const Index count = std::min(samples - first, kChunk);
      for (Index lane = 0; lane < std::ssize(runs_); ++lane) {
        for (Index place = 0; place < count; ++place) {
          put_sample(runs_[lane]->*part, first + place, lane, place);
        }
      }
      for (Index place = 0; place < count; ++place) {
        const double* output = pack_.forward(x_.col(place).data());
        for (Index at = 0; at < y_.rows(); at += Pack::lanes()) {
          const auto error = hn::Sub(hn::Load(tag, output + at), hn::Load(tag, &y_(at, place)));
          hn::Store(hn::MulAdd(error, error, hn::Load(tag, &sums(at))), tag, &sums(at));
        }
      }
    }
    for (Index lane = 0; samples > 0 && lane < std::ssize(runs_); ++lane) {
      Matrix& errors = runs_[lane]->*mse;
      for (Index output = 0; output < errors.cols(); ++output) {
        errors(row, output) = sums(Pack::slot(output, lane)) / static_cast<double>(samples);
      }
    }
  }

  std::span<TrainingRun* const> runs_;
  Pack pack_;
  Matrix x_;
  Matrix y_;
  std::array<RowEngine, kMostRunsPerBatch> engines_;
};

template <class Pack>
void train_in_batches(std::span<TrainingRun* const> runs, const DescentSchedule& schedule) {
  for (Index first = 0; first < std::ssize(runs); first += Pack::runs()) {
    const Index count = std::min(Pack::runs(), std::ssize(runs) - first);
    Batch<Pack>(runs.subspan(first, count)).train(schedule);
  }
}

/// With a copy of the network in each lane, the lanes take different samples.
template <class Pack>
Matrix evaluate_packed(std::span<const Layer> layers, const Matrix& x, Index slope_of) {
  Pack pack(layers);
  for (Index lane = 0; lane < Pack::runs(); ++lane) {
    pack.load(lane, layers);
  }
  Matrix result(slope_of < 0 ? layers.back().bias.size() : x.rows(), x.cols());
  Vector input = Vector::Zero(Pack::length(x.rows()));
  Vector slopes = input;
  for (Index first = 0; first < x.cols(); first += Pack::runs()) {
    const Index count = std::min(Pack::runs(), x.cols() - first);
    for (Index lane = 0; lane < count; ++lane) {
      put_column<Pack>(x, first + lane, lane, input.data());
    }
    const double* values = slopes.data();
    if (slope_of < 0) {
      values = pack.forward(input.data());
    } else {
      pack.slopes(input.data(), slope_of, slopes.data());
    }
    for (Index lane = 0; lane < count; ++lane) {
      for (Index unit = 0; unit < result.rows(); ++unit) {
        result(unit, first + lane) = values[Pack::slot(unit, lane)];
      }
    }
  }
  return result;
}

bool is_narrow(std::span<const Layer> layers) {
  const auto units = [](const Layer& layer) { return layer.bias.size(); };
  const auto widest = std::ranges::max_element(layers.begin(), layers.end() - 1, {}, units);
  return shares_batches(std::array{units(*widest)});
}

}  // namespace

void train_runs(std::span<TrainingRun* const> runs, const DescentSchedule& schedule) {
  if (is_narrow(runs.front()->layers)) {
    train_in_batches<PackedLayers<true>>(runs, schedule);
  } else {
    train_in_batches<PackedLayers<false>>(runs, schedule);
  }
}

/// The outputs if `slope_of` is negative, and otherwise that output's derivatives.
void evaluate_layers(std::span<const Layer> layers, const Matrix& x, Index slope_of,
                     Matrix& result) {
  result = is_narrow(layers) ? evaluate_packed<PackedLayers<true>>(layers, x, slope_of)
                             : evaluate_packed<PackedLayers<false>>(layers, x, slope_of);
}

}  // namespace rbfn::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rbfn::internal {

HWY_EXPORT(train_runs);
HWY_EXPORT(evaluate_layers);

void backpropagate(std::span<TrainingRun* const> runs, const DescentSchedule& schedule) {
  if (!runs.empty()) {
    HWY_DYNAMIC_DISPATCH(train_runs)(runs, schedule);
  }
}

Matrix propagate(std::span<const Layer> layers, const Matrix& x) {
  return propagate_derivatives(layers, x, -1);
}

Matrix propagate_derivatives(std::span<const Layer> layers, const Matrix& x, Index output) {
  Matrix result;
  HWY_DYNAMIC_DISPATCH(evaluate_layers)(layers, x, output, result);
  return result;
}

}  // namespace rbfn::internal
#endif
