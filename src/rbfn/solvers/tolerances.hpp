#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

// Where the solvers change their route or refuse. These decide accuracy and time, never the model.

/// Condition numbers of the regularised Gram matrix. Up to the first, Cholesky leaves 9 digits. Up
/// to the second, one step of refinement restores them. A path has no refinement.
inline constexpr double kMostUnrefinedCondition = 1e7;
inline constexpr double kMostRefinedCondition = 1e12;
inline constexpr double kMostPathCondition = 1e11;

/// A fit to a design of so few values takes the most accurate route, which costs nothing beside the
/// rest of it. On so few rows the SVD is no slower than the Gram matrix's eigenvalues.
inline constexpr Index kTinyDesign = 2048;
inline constexpr Index kMostRowsForSvd = 128;

/// A design of fewer values is solved before a second thread has started.
inline constexpr Index kLeastThreadedDesign = 1 << 15;

/// A lambda counts as regularising where it exceeds the square of the rounding by this factor.
inline constexpr double kLeastLambdaOverRounding = 1e4;

/// A dense solution may miss its equations by this share of the targets for each row, up to the
/// second in all. Smoothing has a residual anyway, and may miss by the third times that.
inline constexpr double kMisfitPerRow = 1e-8;
inline constexpr double kMostMisfit = 1e-6;
inline constexpr double kSmoothingMisfitFactor = 10;

/// A factor in single precision pays from this many rows for each output, and converges where
/// lambda is at least this share of the matrix's norm.
inline constexpr Index kLeastSinglePrecisionRows = 800;
inline constexpr double kLeastSinglePrecisionLambda = 2e-8;

/// Where a factor of low rank is tried in place of a full one.
struct LowRankUse {
  Index least_rows;
  /// It is the quicker up to a rank of the rows over this.
  Index rows_per_rank;
  /// The trace of what it leaves out is at most this share of lambda.
  double share_of_lambda;
  /// Each right side takes its own steps, which pays where it has so many rows.
  Index rows_per_right_side;
};
/// Weights are refined on the whole matrix, so a rough factor will do for them.
inline constexpr LowRankUse kRoughLowRank{1000, 4, 1, 25};
inline constexpr LowRankUse kRoughLowRankForPath{400, 3, 0.1, 8};
/// This one needs a single step, and gives left-out errors to about six digits.
inline constexpr LowRankUse kCloseLowRank{1000, 3, 1e-4, 0};
/// Rounding allows that where lambda is at least this share of the kernel matrix's trace.
inline constexpr double kLeastLowRankLambda = 1e-10;
/// The factors for all lambdas may be so many times the size of the kernel matrix.
inline constexpr Index kMostLowRankStorage = 2;
/// The weights get one last correction once they miss by less than this share of the targets.
inline constexpr double kLowRankMisfit = 1e-6;
inline constexpr Index kMostLowRankSteps = 20;
/// Each block of pivots is chosen among so many rows. A pivot under this share of the block's
/// largest would magnify rounding.
inline constexpr Index kPivotCandidates = 96;
inline constexpr double kLeastPivotShare = 0.02;

/// The iterative solver aims at the first misfit. Unless the caller gave a tolerance, it accepts
/// the second, since interpolating noise at very many points gives weights whose sums cancel so
/// far.
inline constexpr double kUsualTolerance = 1e-6;
inline constexpr double kLoosestTolerance = 1e-4;
/// Its fast sums may use up this share of the tolerance, and err by this share of the least
/// innovation variances.
inline constexpr double kSumErrorShare = 0.3;
inline constexpr double kDefiniteShare = 1e-3;
/// Interpolation takes about ten steps, and heavy smoothing some hundreds. A restart has more exact
/// sums.
inline constexpr Index kMostIterations = 600;
inline constexpr Index kMostPlainIterations = 20'000;
inline constexpr int kMostRestarts = 4;
inline constexpr Index kCheckedRows = 256;
/// Its path of lambdas comes from so many blocks of so many rows. They are thinned by the third
/// until the best fit has the last as its mean leverage.
inline constexpr Index kPathBlocks = 12;
inline constexpr Index kPathBlock = 256;
inline constexpr Index kPathThinning = 4;
inline constexpr double kLeastPathLeverage = 0.08;

/// Where 1 - H_ii is less than this, a leave-one-out residual is rounding over rounding.
inline constexpr double kLeastLeverageGap = 1e-11;

/// A path of lambdas has this many values, reaches this factor beyond the eigenvalues on each side,
/// and stays above this share of a kernel matrix's norm, where rounding begins.
inline constexpr Index kPathLambdas = 61;
inline constexpr double kPathMargin = 1e3;
inline constexpr double kLeastPathLambda = 1e-13;

}  // namespace rbfn::internal
