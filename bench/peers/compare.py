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

from entrants import peers_of, ways_of
from exchange import read_matrix
from jobs import JOBS, Job
from problems import prepare
from tools import Tool

Row = dict[str, Any]
EQUAL_ERROR = 1.05
# A peer that is this many times slower than another, and slow in itself, is timed once.
HOPELESS = 2
# A peer is stopped after so many seconds, and so many times rbfn's time on top.
PATIENCE = (10, 4)


def time_tools(job: Job, ours: list[Tool], peers: list[Tool]) -> None:
    for _ in range(job.rounds):
        for tool in ours:
            tool.run()
        limit = PATIENCE[0] + PATIENCE[1] * max(ours[0].seconds, default=0)
        fastest = min((min(tool.seconds) for tool in peers if tool.seconds), default=0)
        for tool in peers:
            if min(tool.seconds, default=0) < max(1, HOPELESS * fastest):
                tool.run(limit)


def measure(job: Job, build: Path) -> list[Row]:
    with tempfile.TemporaryDirectory(dir=build) as name:
        folder = Path(name)
        error_of = prepare(job, folder)
        ours, peers = ([Tool(tool, job, folder, build) for tool in names]
                       for names in (ways_of(job), peers_of(job)))
        time_tools(job, ours, peers)
        rows = []
        for tool in ours + peers:
            tool.finish()
            row: Row = {"job": job.name, "rows": job.rows, "tool": tool.name, "status": tool.status}
            rows.append(row)
            if tool.seconds:
                row["seconds"] = statistics.median(tool.seconds)
            if tool.status == "ok":
                row |= {"spread": (max(tool.seconds) - min(tool.seconds)) / row["seconds"],
                        "runs": len(tool.seconds),
                        "error": error_of(read_matrix(Path(f"{tool.stem}.answer"))),
                        "peak_mb": tool.peak_mb, "blas": tool.blas}
        return rows


def is_as_accurate(row: Row, other: Row) -> bool:
    """A peer that was stopped gets the benefit of the doubt."""
    return bool(row.get("error", 0) <= EQUAL_ERROR * other["error"] + 1e-9)


def same_work(rows: list[Row]) -> Row:
    """The run of rbfn that computes what the peers do."""
    return next((row for row in rows if row["tool"] == "rbfn (no-loo)"), rows[0])


def add_ratios(rows: list[Row]) -> None:
    ours = same_work(rows)
    for row in rows:
        if row["status"] == ours["status"] == "ok":
            row |= {"time_ratio": row["seconds"] / ours["seconds"],
                    "error_ratio": row["error"] / ours["error"]}


def judge(job: Job, rows: list[Row]) -> Row:
    """Against the fastest peer that is as accurate as rbfn, or else the fastest of all."""
    ways = {row["tool"]: row for row in rows if row["tool"].startswith("rbfn")}
    peers = sorted((row for row in rows if row["tool"] not in ways and "seconds" in row),
                   key=lambda row: float(row["seconds"]))
    ours = same_work(rows)
    verdict: Row = {"job": job.name, "family": job.family, "title": job.title, "size": job.size,
                    **{key: ours.get(key, "") for key in ["seconds", "error", "peak_mb"]}}
    if ours["status"] != "ok" or not peers:
        return verdict | {"verdict": ours["status"] if ours["status"] != "ok" else "no peer"}
    peer = next((row for row in peers if is_as_accurate(row, ours)), peers[0])

    def ratio(way: Row) -> Any:
        return peer["seconds"] / way["seconds"] if way.get("status") == "ok" else ""

    return verdict | {
        "peer": peer["tool"], "peer_seconds": peer["seconds"], "peer_error": peer.get("error", ""),
        "ratio": ratio(ours), "default_ratio": ratio(ways["rbfn"]),
        "python_ratio": ratio(ways.get("rbfn (python)", {})), "aim": job.aim,
        "verdict": ("peer stopped" if peer["status"] != "ok" else "equal error"
                    if is_as_accurate(ours, peer) else "less accurate")}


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
    for package in ["numpy", "scipy", "scikit-learn", "pandas", "pyarrow"]:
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
            add_ratios(rows)
            verdict = judge(job, rows)
            replace_job(out / "compare.csv", job, rows)
            replace_job(out / "compare_ratios.csv", job, [verdict])
            ratios = " ".join(f"{verdict[key]:6.2f}x" if verdict.get(key) else " " * 7
                              for key in ("ratio", "default_ratio", "python_ratio"))
            print(f"{job.name:32} {verdict['seconds'] or 0:9.3g} s {ratios}",
                  f"{verdict.get('peer', '')}: {verdict['verdict']}",
                  f"({time.perf_counter() - start:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
