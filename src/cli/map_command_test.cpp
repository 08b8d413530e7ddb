
#include "cli/workspace_test.hpp"
#include "rbfn/models/fit.hpp"

namespace rbfn::cli {
namespace {

/// A plane, 10 east + north, known at the corners of a field; north stands first.
struct MapFolder : Workspace {
  MapFolder() {
    write("field.csv",
          "northing,easting,z\n201,101,1211\n201,129,1491\n219,101,1229\n219,129,1509\n210,104,"
          "1250\n");
    fit("field.csv --kernel thin_plate_spline --lambda 0");
  }

  [[nodiscard]] std::string cells(const std::string& options) const {
    return output("rbfn predict m.json " + options +
                  " | tail -n +7 | sed 's/-3.4028234663852886e+38/-/g; s/\\.0*\\b//g'");
  }
};

BOOST_FIXTURE_TEST_SUITE(map_command, MapFolder)

BOOST_AUTO_TEST_CASE(cells_run_from_the_north_west_with_values_at_their_middles) {
  output("rbfn predict m.json --cell-size 10 -o map.asc");
  BOOST_TEST(read("map.asc").starts_with(
      "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value"));
  BOOST_TEST(cells("--cell-size 10") == "1265 1365 1465\n1255 1355 1455\n");
  BOOST_TEST(cells("--cell-size 10 --extent -10,10,0,10") == "-45 55\n");
  BOOST_TEST(cells("--cell-size 10 --extent 0,10,0,10 --gradient --layer d_z/d_easting") == "10\n");
}

BOOST_AUTO_TEST_CASE(cells_far_from_the_data_stay_empty) {
  BOOST_TEST(cells("--cell-size 10 --max-distance 6") == "1265 - 1465\n1255 - 1455\n");
  write("one.csv", "easting,northing\n115,215\n");
  BOOST_TEST(cells("one.csv --cell-size 10 --max-distance 6") == "- 1365 -\n- - -\n");
  fit("field.csv --centers 2");
  BOOST_TEST(run("rbfn predict m.json --cell-size 10 --max-distance 6").failed(2, {"as DATA"}));
}

BOOST_AUTO_TEST_CASE(a_deviation_is_a_map_of_its_own) {
  fit("field.csv --kernel matern32 --sigma 20 --lambda 0.01");
  const double cell = std::stod(
      output("rbfn predict m.json --cell-size 10 --extent 110,120,200,210 --deviation | tail -1"));
  BOOST_TEST(testing::near(cell, predict("easting,northing\n115,205\n", "--deviation")(1), 1e-8));
}

BOOST_AUTO_TEST_CASE(a_map_that_cannot_be_made_is_refused) {
  BOOST_TEST(run("rbfn predict m.json --cell-size 1e-6").failed(2, {"larger --cell-size"}));
  BOOST_TEST(run("rbfn predict m.json --cell-size 10 -o map.tif").failed(2, {".asc"}));
  BOOST_TEST(run("rbfn predict m.json --cell-size 10 --gradient")
                 .failed(2, {"--layer", "d_z/d_northing"}));
  BOOST_TEST(run("rbfn predict m.json --grid 3 --max-distance 2").failed(2, {"--cell-size"}));
  fit("b.csv");
  BOOST_TEST(run("rbfn predict m.json --cell-size 1").failed(2, {"two numeric inputs"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn::cli
