"""Runs rbfn and its peers side by side, and writes the results.

With --only, the other jobs' rows stay as they are. A ratio always comes from one run.
"""

import argparse
import csv
import os
import re
import statistics
import subprocess
import tempfile
import time
from importlib import metadata
from pathlib import Path
from typing import Any

from exchange import read_matrix
from jobs import JOBS, Job
from problems import inertia, prepare
from tools import Tool

Row = dict[str, Any]
EQUAL_ERROR = 1.05
# A peer that is this many times slower than another, and slow in itself, is timed once.
HOPELESS = 2


def time_tools(job: Job, tools: list[Tool]) -> None:
    for _ in range(job.rounds):
        peers = [min(tool.seconds) for tool in tools[1:] if tool.seconds]
        for tool in tools:
            if tool is tools[0] or min(tool.seconds, default=0) < max(
                    1, HOPELESS * min(peers, default=0)):
                tool.run()


def measure(job: Job, build: Path) -> list[Row]:
    with tempfile.TemporaryDirectory(dir=build) as name:
        folder = Path(name)
        x, error_of = prepare(job, folder)
        tools = [Tool(tool, job, folder, build) for tool in ["rbfn", *job.peers]]
        time_tools(job, tools)
        rows = []
        for tool in tools:
            tool.finish()
            row: Row = {"job": job.name, "group": job.group, "size": job.size, "rows": job.rows,
                        "tool": tool.name, "status": tool.status}
            rows.append(row)
            if tool.status != "ok":
                continue
            median = statistics.median(tool.seconds)
            centers = Path(f"{tool.stem}.centers")
            clustered = centers.exists() and job.name.startswith("kmeans")
            row |= {"seconds": median, "spread": (max(tool.seconds) - min(tool.seconds)) / median,
                    "runs": len(tool.seconds),
                    "error": error_of(read_matrix(Path(f"{tool.stem}.answer"))),
                    "inertia": inertia(x, read_matrix(centers)) if clustered else "",
                    "peak_mb": tool.peak_mb, "blas": tool.blas}
        return rows


def is_as_accurate(row: Row, other: Row) -> bool:
    return bool(row["error"] <= EQUAL_ERROR * other["error"] + 1e-9)


def judge(job: Job, rows: list[Row]) -> Row:
    """Against the fastest peer that is as accurate as rbfn, or else the fastest of all."""
    ours = rows[0]
    verdict: Row = {key: ours.get(key, "") for key in
                    ["job", "group", "size", "seconds", "error", "peak_mb"]}
    peers = [row for row in rows[1:] if row["status"] == "ok"]
    if ours["status"] != "ok" or not peers or job.target is None:
        return verdict | {"verdict": ours["status"] if ours["status"] != "ok" else "no peer"}
    peer = min([row for row in peers if is_as_accurate(row, ours)] or peers,
               key=lambda row: float(row["seconds"]))
    ratio = peer["seconds"] / ours["seconds"]
    word = ("less accurate" if not is_as_accurate(ours, peer)
            else "met" if ratio >= job.target else "missed" if ratio >= 1 else "lost")
    return verdict | {"peer": peer["tool"], "peer_seconds": peer["seconds"],
                      "peer_error": peer["error"], "peer_peak_mb": peer["peak_mb"],
                      "ratio": ratio, "target": job.target, "verdict": word}


def write_rows(path: Path, rows: list[Row]) -> None:
    fullest = max(rows, key=len)
    partial = path.with_suffix(".partial")
    with partial.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(fullest), lineterminator="\n")
        writer.writeheader()
        writer.writerows({key: f"{value:.4g}" if isinstance(value, float) else value
                          for key, value in row.items()} for row in rows)
    partial.replace(path)


def replace_job(path: Path, job: Job, rows: list[Row]) -> None:
    order = [each.name for each in JOBS]
    if path.exists():
        with path.open(newline="", encoding="utf-8") as file:
            rows = rows + [row for row in csv.DictReader(file)
                           if row["job"] in order and row["job"] != job.name]
    write_rows(path, sorted(rows, key=lambda row: order.index(row["job"])))


def describe_machine(build: Path) -> list[Row]:
    cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    facts = {"CPU": cpu[0] if cpu else "unknown", "cores": str(len(os.sched_getaffinity(0)))}
    for adapter in sorted(build.glob("*_adapter")):
        facts.update(re.findall("(.*): (.*)", subprocess.check_output([adapter], text=True)))
    installed = {each.name: each.version for each in metadata.distributions()}
    for package in ["numpy", "scipy", "scikit-learn", "pandas"]:
        facts[package] = installed.get(package, "missing")
    return [{"what": what, "value": value} for what, value in facts.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder of the programs")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the results")
    parser.add_argument("--only", default="", help="a regular expression for the jobs' names")
    arguments = parser.parse_args()
    build, out = arguments.build.resolve(), arguments.out
    write_rows(out / "compare_machine.csv", describe_machine(build))
    if re.search(arguments.only, "limits"):
        subprocess.run([build / "limits", out / "compare_limits.csv"], check=True)
    for job in JOBS:
        if re.search(arguments.only, job.name):
            start = time.perf_counter()
            rows = measure(job, build)
            verdict = judge(job, rows)
            replace_job(out / "compare.csv", job, rows)
            replace_job(out / "compare_ratios.csv", job, [verdict])
            against = (f"{verdict['ratio']:6.1f}x {verdict['peer']}, target {job.target}x:"
                       if "ratio" in verdict else "")
            print(f"{job.name:32} {verdict['seconds'] or 0:9.3g} s {against} {verdict['verdict']}"
                  f" ({time.perf_counter() - start:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
