#pragma once

#include <map>

#include "rbfn/selection/search_space.hpp"

namespace rbfn::internal {

/// The search for a classifier. Its 0/1 targets are so far from normal that the likelihood, left
/// free, fits the steps and drops useful inputs. So the likelihood only proposes, and the
/// calibrated leave-one-out log loss decides.
[[nodiscard]] Candidate choose_classifier(const TrainingSet& set, const SearchSpace& given);

/// For each class, the factor that gives its rows a mean weight of 1, or nothing if the classes'
/// rows weigh about the same. A class's weight says how common it is, not how sure its labels are,
/// so it belongs in the calibration and not in the least squares.
[[nodiscard]] std::map<double, double> class_weight_factors(const TrainingSet& set);

/// A quick stand-in for choose_classifier(): one width, by evidence on a few blocks.
[[nodiscard]] Candidate rough_classifier(const TrainingSet& set, const SearchSpace& given);

}  // namespace rbfn::internal
