// A perceptron laid out for SIMD. Highway includes this file once for each instruction set.
#if defined(RBFN_PERCEPTRON_PACKED_LAYERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RBFN_PERCEPTRON_PACKED_LAYERS_INL_H
#undef RBFN_PERCEPTRON_PACKED_LAYERS_INL_H
#else
#define RBFN_PERCEPTRON_PACKED_LAYERS_INL_H
#endif

#include <hwy/highway.h>

#include <span>
#include <type_traits>
#include <vector>

#include "rbfn/kernels/vector_math-inl.h"
#include "rbfn/perceptron/backpropagation.hpp"

HWY_BEFORE_NAMESPACE();
namespace rbfn::internal::HWY_NAMESPACE {

/// The weights, velocities, values and errors of one network for each lane (kLanePerRun), or of one
/// network whose units fill the lanes. The layouts differ only in slot(), splat() and put_total().
///
/// The first layer's weights have a row for each input and later layers' a row for each unit, so
/// rows always run along a hidden layer and few inputs or outputs leave no lanes idle.
template <bool kLanePerRun>
class PackedLayers {
 public:
  using Tag = std::conditional_t<kLanePerRun, hn::CappedTag<double, kMostRunsPerBatch>,
                                 hn::ScalableTag<double>>;
  using Lanes = hn::Vec<Tag>;

  static Index lanes() { return static_cast<Index>(hn::Lanes(Tag())); }
  static Index runs() { return kLanePerRun ? lanes() : 1; }
  static Index slot(Index unit, Index run) { return kLanePerRun ? unit * lanes() + run : unit; }
  /// The doubles that hold one value for each unit: a whole number of vectors.
  static Index length(Index units) {
    return (kLanePerRun ? units : (units + lanes() - 1) / lanes()) * lanes();
  }

  explicit PackedLayers(std::span<const Layer> layers) {
    Index size = 0;
    for (const Layer& layer : layers) {
      const bool first = stages_.empty();
      Stage stage{.rows = first ? layer.weights.rows() : layer.weights.cols(),
                  .row_length = length(first ? layer.weights.cols() : layer.weights.rows()),
                  .length = length(layer.weights.cols()),
                  .activation = layer.activation};
      size += stage.rows * stage.row_length + stage.length;
      stages_.push_back(stage);
    }
    parameters_.setZero(size);
    velocities_.setZero(size);
    signals_.resize(2 * layers.size());
    Index offset = 0;
    auto signal = signals_.begin();
    for (Stage& stage : stages_) {
      stage.weights = parameters_.data() + offset;
      stage.bias = stage.weights + stage.rows * stage.row_length;
      stage.velocities = velocities_.data() + offset;
      stage.values = (signal++)->setZero(stage.length).data();
      stage.deltas = (signal++)->setZero(stage.length).data();
      offset += stage.rows * stage.row_length + stage.length;
      // A padding unit must give exactly 0, or the weights that leave it would learn.
      std::fill_n(stage.bias, stage.length, stage.activation == Activation::logistic ? -1e3 : 0);
    }
  }
  PackedLayers(const PackedLayers&) = delete;
  PackedLayers& operator=(const PackedLayers&) = delete;

  void load(Index run, std::span<const Layer> layers) {
    pair_up(run, layers, [](double& packed, double given) { packed = given; });
  }
  void store(Index run, std::span<Layer> layers) {
    pair_up(run, layers, [](double packed, double& given) { given = packed; });
  }

  /// Returns the last layer's values.
  HWY_INLINE const double* forward(const double* x) {
    const Stage& first = stages_.front();
    combine_rows(first, x, first.values);
    activate(first);
    for (std::size_t layer = 1; layer < stages_.size(); ++layer) {
      dot_rows(stages_[layer], stages_[layer - 1].values, stages_[layer].values);
      activate(stages_[layer]);
    }
    return stages_.back().values;
  }

  /// One step of descent on one sample.
  HWY_INLINE void step(const double* x, const double* y, double learning_rate, double momentum) {
    const double* output = forward(x);
    const Stage& last = stages_.back();
    for (Index at = 0; at < last.length; at += lanes()) {
      const Lanes error = hn::Sub(load_at(y + at), load_at(output + at));
      hn::Store(hn::Mul(error, hn::Set(Tag(), learning_rate)), Tag(), last.deltas + at);
    }
    backward();
    const Lanes keep = hn::Set(Tag(), momentum);
    move_weights(stages_.front(), x, stages_.front().deltas, keep);
    for (std::size_t layer = 1; layer < stages_.size(); ++layer) {
      move_weights(stages_[layer], stages_[layer].deltas, stages_[layer - 1].values, keep);
    }
  }

  /// Writes the derivatives of one output with respect to the inputs.
  void slopes(const double* x, Index output, double* result) {
    forward(x);
    const Stage& last = stages_.back();
    std::fill_n(last.deltas, last.length, 0.0);
    std::fill_n(last.deltas + slot(output, 0), runs(), 1.0);
    backward();
    dot_rows(stages_.front(), stages_.front().deltas, result);
  }

  /// Velocities of idle units decay into subnormal numbers, which are slow, and stay there.
  void flush_velocities() {
    for (Index at = 0; at < velocities_.size(); at += lanes()) {
      const Lanes velocity = load_at(velocities_.data() + at);
      hn::Store(hn::IfThenZeroElse(hn::Lt(hn::Abs(velocity), hn::Set(Tag(), 1e-100)), velocity),
                Tag(), velocities_.data() + at);
    }
  }

 private:
  struct Stage {
    Index rows = 0;
    Index row_length = 0;
    /// Of the bias, the values and the deltas.
    Index length = 0;
    Activation activation = Activation::identity;
    double* weights = nullptr;
    double* bias = nullptr;
    /// Of the weights, then of the bias.
    double* velocities = nullptr;
    double* values = nullptr;
    double* deltas = nullptr;
  };

  static HWY_INLINE Lanes load_at(const double* from) { return hn::Load(Tag(), from); }

  /// One unit's value, in each lane that works for the same run.
  static HWY_INLINE Lanes splat(const double* values, Index unit) {
    return kLanePerRun ? load_at(values + slot(unit, 0)) : hn::Set(Tag(), values[unit]);
  }

  /// Sets one unit's value to the sum of the lanes that work for the same run.
  static HWY_INLINE void put_total(Lanes sums, double* values, Index unit) {
    if constexpr (kLanePerRun) {
      hn::Store(sums, Tag(), values + slot(unit, 0));
    } else {
      values[unit] = hn::GetLane(hn::SumOfLanes(Tag(), sums));
    }
  }

  template <class Layers, class Assign>
  void pair_up(Index run, Layers layers, const Assign& assign) {
    for (std::size_t index = 0; index < layers.size(); ++index) {
      auto& layer = layers[index];
      const Stage& stage = stages_[index];
      for (Index unit = 0; unit < layer.weights.cols(); ++unit) {
        assign(stage.bias[slot(unit, run)], layer.bias(unit));
        for (Index input = 0; input < layer.weights.rows(); ++input) {
          const Index at = index == 0 ? input * stage.row_length + slot(unit, run)
                                      : unit * stage.row_length + slot(input, run);
          assign(stage.weights[at], layer.weights(input, unit));
        }
      }
    }
  }

  /// result = the sum over rows of coefficients[row] * weights[row].
  static HWY_INLINE void combine_rows(const Stage& stage, const double* coefficients,
                                      double* result) {
    const Index n = lanes();
    const Index rows = stage.rows;
    const Index row_length = stage.row_length;
    const double* weights = stage.weights;
    Index at = 0;
    // Four sums at once hide the latency of each addition.
    for (; at + 4 * n <= row_length; at += 4 * n) {
      Lanes a = hn::Zero(Tag());
      Lanes b = a;
      Lanes c = a;
      Lanes d = a;
      for (Index row = 0; row < rows; ++row) {
        const Lanes coefficient = splat(coefficients, row);
        const double* from = weights + row * row_length + at;
        a = hn::MulAdd(coefficient, load_at(from), a);
        b = hn::MulAdd(coefficient, load_at(from + n), b);
        c = hn::MulAdd(coefficient, load_at(from + 2 * n), c);
        d = hn::MulAdd(coefficient, load_at(from + 3 * n), d);
      }
      hn::Store(a, Tag(), result + at);
      hn::Store(b, Tag(), result + at + n);
      hn::Store(c, Tag(), result + at + 2 * n);
      hn::Store(d, Tag(), result + at + 3 * n);
    }
    for (; at < row_length; at += n) {
      Lanes sum = hn::Mul(splat(coefficients, 0), load_at(weights + at));
      for (Index row = 1; row < rows; ++row) {
        sum = hn::MulAdd(splat(coefficients, row), load_at(weights + row * row_length + at), sum);
      }
      hn::Store(sum, Tag(), result + at);
    }
  }

  /// result[row] = weights[row] . values.
  static HWY_INLINE void dot_rows(const Stage& stage, const double* values, double* result) {
    const Index row_length = stage.row_length;
    const double* weights = stage.weights;
    for (Index row = 0, rows = stage.rows; row < rows; ++row, weights += row_length) {
      Lanes sum = hn::Mul(load_at(weights), load_at(values));
      for (Index at = lanes(); at < row_length; at += lanes()) {
        sum = hn::MulAdd(load_at(weights + at), load_at(values + at), sum);
      }
      put_total(sum, result, row);
    }
  }

  static HWY_INLINE void move_row(Lanes coefficient, const double* along, Index length, Lanes keep,
                                  double* weights, double* velocities) {
    for (Index at = 0; at < length; at += lanes()) {
      const Lanes velocity =
          hn::MulAdd(coefficient, load_at(along + at), hn::Mul(keep, load_at(velocities + at)));
      hn::Store(velocity, Tag(), velocities + at);
      hn::Store(hn::Add(load_at(weights + at), velocity), Tag(), weights + at);
    }
  }

  /// The push on each row is coefficients[row] * along, and that on the bias is the deltas.
  static HWY_INLINE void move_weights(const Stage stage, const double* coefficients,
                                      const double* along, Lanes keep) {
    Index at = 0;
    for (Index row = 0; row < stage.rows; ++row, at += stage.row_length) {
      move_row(splat(coefficients, row), along, stage.row_length, keep, stage.weights + at,
               stage.velocities + at);
    }
    move_row(hn::Set(Tag(), 1), stage.deltas, stage.length, keep, stage.bias,
             stage.velocities + at);
  }

  static HWY_INLINE Lanes tanh_of(Lanes z) {
    const Lanes one = hn::Set(Tag(), 1);
    const Lanes e = exp_of_minus(Tag(), hn::Abs(hn::Add(z, z)));
    return hn::CopySignToAbs(hn::Div(hn::Sub(one, e), hn::Add(one, e)), z);
  }

  /// Adds the bias to the weighted sums, and applies the activation.
  static HWY_INLINE void activate(const Stage stage) {
    const Lanes half = hn::Set(Tag(), 0.5);
    for (Index at = 0; at < stage.length; at += lanes()) {
      Lanes z = hn::Add(load_at(stage.values + at), load_at(stage.bias + at));
      if (stage.activation == Activation::tanh) {
        z = tanh_of(z);
      } else if (stage.activation == Activation::logistic) {
        z = hn::MulAdd(half, tanh_of(hn::Mul(half, z)), half);
      } else if (stage.activation == Activation::relu) {
        z = hn::IfThenZeroElse(hn::Lt(z, hn::Zero(Tag())), z);
      }
      hn::Store(z, Tag(), stage.values + at);
    }
  }

  /// Multiplies the deltas by the activation's derivative, which its value gives.
  static HWY_INLINE void pass_back(const Stage stage) {
    const Lanes one = hn::Set(Tag(), 1);
    for (Index at = 0; at < stage.length; at += lanes()) {
      const Lanes value = load_at(stage.values + at);
      Lanes delta = load_at(stage.deltas + at);
      if (stage.activation == Activation::tanh) {
        delta = hn::Mul(delta, hn::NegMulAdd(value, value, one));
      } else if (stage.activation == Activation::logistic) {
        delta = hn::Mul(delta, hn::NegMulAdd(value, value, value));
      } else if (stage.activation == Activation::relu) {
        delta = hn::IfThenElseZero(hn::Gt(value, hn::Zero(Tag())), delta);
      }
      hn::Store(delta, Tag(), stage.deltas + at);
    }
  }

  /// Takes derivatives by the last layer's values to those by every layer's weighted sums.
  HWY_INLINE void backward() {
    pass_back(stages_.back());
    for (std::size_t layer = stages_.size() - 1; layer > 0; --layer) {
      combine_rows(stages_[layer], stages_[layer].deltas, stages_[layer - 1].deltas);
      pass_back(stages_[layer - 1]);
    }
  }

  std::vector<Stage> stages_;
  // The build has Eigen align these to 64 bytes.
  Vector parameters_;
  Vector velocities_;
  std::vector<Vector> signals_;
};

}  // namespace rbfn::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
