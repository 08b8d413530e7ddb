"""Says which benchmarks changed between two builds, through Google Benchmark's compare.py."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# compare.py's U test needs 9 repetitions. More keep a real change significant despite outliers.
ROUNDS = 15
# With a hundred cases, one run in two has a false alarm at this level. So a change must also be
# larger than the drift of a busy machine.
ALPHA = 0.005
LEAST_CHANGE = 0.1

Report = dict[str, Any]


def run_once(program: Path, flags: list[str]) -> Report:
    words = [str(program.resolve()), *flags, "--benchmark_repetitions=1", "--benchmark_format=json"]
    done = subprocess.run(words, capture_output=True, text=True)
    if done.returncode != 0:
        raise ValueError(f"{program} failed: {done.stderr}")
    report: Report = json.loads(done.stdout)
    return report


def measure(sides: list[Path], flags: list[str]) -> list[Report]:
    """Programs take turns, so that a slow spell of the machine falls on both."""
    runs: list[list[Report]] = [[json.loads(side.read_text())] if side.suffix == ".json" else []
                                for side in sides]
    for turn in range(ROUNDS):
        for index in (turn % 2, 1 - turn % 2):
            if sides[index].suffix != ".json":
                runs[index].append(run_once(sides[index], flags))
    return [{"context": side[0]["context"],
             "benchmarks": sorted((case for run in side for case in run["benchmarks"]
                                   if case["run_type"] == "iteration"),
                                  key=lambda case: str(case["name"]))}
            for side in runs]


def compare(tool: Path, reports: list[Report]) -> list[Report]:
    with tempfile.TemporaryDirectory() as folder:
        old, new, result = (Path(folder) / f"{name}.json" for name in ("old", "new", "result"))
        old.write_text(json.dumps(reports[0]))
        new.write_text(json.dumps(reports[1]))
        subprocess.run([sys.executable, tool, "--dump_to_json", result, "benchmarks", old, new],
                       stdout=subprocess.DEVNULL, check=True)
        cases = json.loads(result.read_text())
    return [case for case in cases if case["name"] != "OVERALL_GEOMEAN"]


def describe(cases: list[Report]) -> str:
    lines = []
    for case in cases:
        if not case["utest"] or not case["utest"]["have_optimal_repetitions"]:
            raise ValueError(f"{case['name']} has too few repetitions for a test; run at least 9")
        old, new = (statistics.median(run[key] for run in case["measurements"])
                    for key in ("real_time", "real_time_other"))
        p_value = case["utest"]["time_pvalue"]
        if p_value < ALPHA and max(old, new) > (1 + LEAST_CHANGE) * min(old, new):
            lines.append(f"{'slower' if new > old else 'faster'} {new / old - 1:+7.1%}  "
                         f"{old:9.4g} -> {new:9.4g} {case['time_unit']}  p = {p_value:.0e}  "
                         f"{case['name'].removesuffix('/real_time')}")
    if not cases:
        raise ValueError("the two sides have no case in common")
    total = f"{len(lines)} of {len(cases)} cases changed by over {LEAST_CHANGE:.0%}"
    return "\n".join([*lines, f"{total} with p < {ALPHA}."])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compare", type=Path, required=True, help="Google Benchmark's compare.py")
    parser.add_argument("--harness", default="solvers_bench", help="the program in a build folder")
    parser.add_argument("sides", nargs=2, help="OLD and NEW: build folders, programs or JSON files")
    parser.add_argument("flags", nargs="*", help="for the programs, after --")
    arguments = parser.parse_args()
    if not all(arguments.sides):
        parser.error("give OLD and NEW")
    sides = [Path(side, arguments.harness) if Path(side).is_dir() else Path(side)
             for side in arguments.sides]
    try:
        for path in (arguments.compare, *sides):
            path.stat()
        print(describe(compare(arguments.compare, measure(sides, arguments.flags))))
    except (OSError, ValueError, KeyError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench-diff: {error}")


if __name__ == "__main__":
    main()
