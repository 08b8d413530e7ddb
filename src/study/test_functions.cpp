#include "study/test_functions.hpp"

#include <fmt/format.h>

namespace rbfn::study {
namespace {

/// The cycle time, from the mass, area, volume, spring, pressure and two temperatures.
Formula piston() {
  constexpr const char* kForce = "(x5*x2 + 19.62*x1 - x4*x3/x2)";
  constexpr const char* kGas = "(x5*x3*x6/x7)";
  const std::string volume =
      fmt::format("(x2/(2*x4) * (sqrt({0}^2 + 4*x4*{1}) - {0}))", kForce, kGas);
  return {fmt::format("2*pi*sqrt(x1 / (x4 + x2^2*{}/{}^2))", kGas, volume),
          "30:60,0.005:0.020,0.002:0.010,1000:5000,90000:110000,290:296,340:360"};
}

/// The midpoint voltage, from five resistances and the current gain.
Formula otl_circuit() {
  return {fmt::format("((12*x2/(x1 + x2) + 0.74)*{0} + 11.35*x3 + 0.74*x3*{0}/x4) / ({0} + x3)",
                      "x6*(x5 + 9)"),
          "50:150,25:70,0.5:3,1.2:2.5,0.25:1.2,50:300"};
}

}  // namespace

// The inputs are in the order of Surjanovic and Bingham's Virtual Library of Simulation
// Experiments.
std::optional<Formula> formula_of(Generator generator) {
  switch (generator) {
    case Generator::runge:
      return Formula("1 / (1 + 25*x^2)", "-1:1");
    case Generator::forrester:
      return Formula("(6*x - 2)^2 * sin(12*x - 4)", "0:1");
    case Generator::gramacy_lee:
      return Formula("sin(10*pi*x) / (2*x) + (x - 1)^4", "0.5:2.5");
    case Generator::branin:
      return Formula("(y - 5.1/(4*pi^2)*x^2 + 5/pi*x - 6)^2 + 10*(1 - 1/(8*pi))*cos(x) + 10",
                     "-5:10,0:15");
    case Generator::peaks:
      return Formula(
          "3*(1 - x)^2*exp(-x^2 - (y + 1)^2) - 10*(x/5 - x^3 - y^5)*exp(-x^2 - y^2)"
          " - exp(-(x + 1)^2 - y^2)/3",
          "-3:3,-3:3");
    case Generator::ishigami:
      return Formula("sin(x) + 7*sin(y)^2 + 0.1*z^4*sin(x)", "-pi:pi,-pi:pi,-pi:pi");
    case Generator::otl_circuit:
      return otl_circuit();
    case Generator::piston:
      return piston();
    case Generator::borehole:
      return Formula(
          "2*pi*x3*(x4 - x6) / (ln(x2/x1) * (1 + 2*x7*x3/(ln(x2/x1)*x1^2*x8) + x3/x5))",
          "0.05:0.15,100:50000,63070:115600,990:1110,63.1:116,700:820,1120:1680,9855:12045");
    case Generator::wing_weight:
      return Formula(
          "0.036*x1^0.758 * x2^0.0035 * (x3/cos(x4*pi/180)^2)^0.6 * x5^0.006 * x6^0.04"
          " * (100*x7/cos(x4*pi/180))^(-0.3) * (x8*x9)^0.49 + x1*x10",
          "150:200,220:300,6:10,-10:10,16:45,0.5:1,0.08:0.18,2.5:6,1700:2500,0.025:0.08");
    default:
      return std::nullopt;
  }
}

}  // namespace rbfn::study
