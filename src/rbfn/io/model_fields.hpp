#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/io/document.hpp"
#include "rbfn/network/parameters.hpp"
#include "rbfn/perceptron/perceptron.hpp"

namespace rbfn::internal {

// The keys of a model file, for the reader and the writer alike. docs/model-file.md describes them.

template <>
inline constexpr auto kFields<ColumnEncoding> = std::tuple(
    Field("kind", &ColumnEncoding::kind), Field("column", &ColumnEncoding::column),
    Field("latitude", &ColumnEncoding::latitude), Field("period", &ColumnEncoding::period),
    Field("table", &ColumnEncoding::table), Field("fill", &ColumnEncoding::fill));

template <>
inline constexpr auto kFields<Encoding> =
    std::tuple(Field("inputs", &Encoding::inputs), Field("columns", &Encoding::columns));

template <>
inline constexpr auto kFields<MonotoneMap> =
    std::tuple(Field("knots", &MonotoneMap::knots), Field("values", &MonotoneMap::values));

template <>
inline constexpr auto kFields<InputMap> =
    std::tuple(Field("features", &InputMap::features), Field("origin", &InputMap::origin),
               Field("scale", &InputMap::scale), Field("epsilon", &InputMap::epsilon),
               Field("warp", &InputMap::warp), Field("shear", &InputMap::shear),
               Field("curves", &InputMap::curves));

template <>
inline constexpr auto kFields<Term> =
    std::tuple(Field("kernel", &Term::kernel), Field("map", &Term::map),
               Field("amplitude", &Term::amplitude), Field("centers", &Term::centers),
               Field("weights", &Term::weights), Field("tolerance", &Term::tolerance));

template <>
inline constexpr auto kFields<PolynomialTail> = std::tuple(
    Field("degree", &PolynomialTail::degree), Field("features", &PolynomialTail::features),
    Field("origin", &PolynomialTail::origin), Field("scale", &PolynomialTail::scale));

template <>
inline constexpr auto kFields<DeviationParameters> = std::tuple(
    Field("variance", &DeviationParameters::variance), Field("noise", &DeviationParameters::noise),
    Field("process", &DeviationParameters::process), Field("lambda", &DeviationParameters::lambda),
    Field("row_weights", &DeviationParameters::row_weights),
    Field("factor", &DeviationParameters::factor),
    Field("log_scale", &DeviationParameters::log_scale),
    Field("local", &DeviationParameters::local),
    Field("feature_noise", &DeviationParameters::feature_noise));

template <>
inline constexpr auto kFields<Partition> =
    std::tuple(Field("normals", &Partition::normals), Field("offsets", &Partition::offsets));

template <>
inline constexpr auto kFields<CellTerms> =
    std::tuple(Field("centers", &CellTerms::centers), Field("weights", &CellTerms::weights));

template <>
inline constexpr auto kFields<Expansion> =
    std::tuple(Field("first_output", &Expansion::first_output), Field("terms", &Expansion::terms),
               Field("tail", &Expansion::tail), Field("coefficients", &Expansion::coefficients),
               Field("deviation", &Expansion::deviation), Field("partition", &Expansion::partition),
               Field("cells", &Expansion::cells));

template <>
inline constexpr auto kFields<Link> = std::tuple(
    Field("kind", &Link::kind), Field("factor", &Link::factor), Field("period", &Link::period),
    Field("start", &Link::start), Field("floor", &Link::floor), Field("ceiling", &Link::ceiling));

template <>
inline constexpr auto kFields<NetworkParameters> = std::tuple(
    Field("encoding", &NetworkParameters::encoding),
    Field("expansions", &NetworkParameters::expansions), Field("links", &NetworkParameters::links));

template <>
inline constexpr auto kFields<Scaling> =
    std::tuple(Field("mean", &Scaling::mean), Field("sd", &Scaling::sd));

template <>
inline constexpr auto kFields<Layer> =
    std::tuple(Field("activation", &Layer::activation), Field("weights", &Layer::weights),
               Field("bias", &Layer::bias));

template <>
inline constexpr auto kFields<PerceptronParameters> = std::tuple(
    Field("inputs", &PerceptronParameters::inputs), Field("layers", &PerceptronParameters::layers),
    Field("outputs", &PerceptronParameters::outputs));

}  // namespace rbfn::internal
