"""The harness and the comparison of its runs. No test looks at a measured time."""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HARNESS = os.environ["RBFN_SOLVERS_BENCH"]
COMPARE = Path("/usr/share/benchmark/compare.py")


class Bench(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_here(self, *words, **more):
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True, **more)

    def rows_of(self, *options):
        done = self.run_here(HARNESS, *options, "--csv", "out.csv", "--benchmark_repetitions=2",
                             "--benchmark_min_time=0", "--benchmark_format=json", check=True)
        with (self.folder / "out.csv").open() as file:
            return list(csv.DictReader(file)), json.loads(done.stdout)["benchmarks"]

    def test_a_matrix_from_a_file_gets_errors_and_figures(self):
        draw = random.Random(1)
        (self.folder / "m.csv").write_text("".join(
            f"{row}," + ",".join(str(draw.random()) for _ in range(40)) + "\n"
            for row in range(300)))
        rows, runs = self.rows_of("--matrix", "m.csv", "--lambdas=0,0.5")
        self.assertEqual({(row["rows"], row["columns"], row["repetitions"]) for row in rows},
                         {("300", "40", "2")})
        self.assertLess(max(float(row["error"]) for row in rows), 1e-9)
        self.assertEqual(sum(run["run_type"] == "iteration" for run in runs), 2 * 11)
        for figure in ("solver_time", "solver_error"):
            self.run_here("gnuplot", "-e", "out='f.svg'; data='out.csv'", f"{figure}.gp",
                          env={**os.environ, "GNUPLOT_LIB": str(ROOT / "plots")}, check=True)
            self.assertIn("300 × 40", (self.folder / "f.svg").read_text())

    def test_a_design_has_its_stated_condition_number(self):
        rows, _ = self.rows_of("--size", "90x20", "--conditions", "1e9", "--lambdas", "0")
        self.assertAlmostEqual(float(rows[0]["condition"]) / 1e9, 1, delta=0.11)
        accurate = {row["solver"] for row in rows if row["accurate"] == "1"}
        self.assertEqual(accurate, {"householder_qr", "pivoted_qr", "cod", "svd", "default"})

    @unittest.skipUnless(COMPARE.exists(), "compare.py is not installed")
    def test_only_a_real_change_is_reported(self):
        draw = random.Random(1)
        for side, slowed in (("old", 1), ("new", 1.2)):
            runs = [{"name": f"case{case}", "run_type": "iteration", "time_unit": "us",
                     "cpu_time": 1, "real_time": draw.gauss(1, 0.03) * (slowed if case == 7 else 1)}
                    for _ in range(9) for case in range(30)]
            (self.folder / f"{side}.json").write_text(
                json.dumps({"context": {}, "benchmarks": runs}))
        lines = self.run_here(sys.executable, ROOT / "scripts/bench_diff.py", "--compare", COMPARE,
                              "old.json", "new.json", check=True).stdout.splitlines()
        self.assertRegex(lines[0], "^slower .* case7$")
        self.assertTrue(lines[1].startswith("1 of 30 cases"))


if __name__ == "__main__":
    unittest.main()
