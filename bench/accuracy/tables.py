"""rbfn beside boosting and a random forest, each with its defaults, on public tables."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from learners import PEERS, holds_labels, read, run_peer, run_rbfn
from public_tables import TABLES, PublicTable, make_splits

STANDARD = "CatBoost"


def run_table(table: PublicTable, command: Path, folder: Path) -> Any:
    """A row for each tool that finished every split, with its means over them."""
    splits = make_splits(table, folder)
    whole = pd.concat([read(splits[0].train), read(splits[0].test)])
    rows = []
    for tool in "rbfn", *PEERS:
        outcomes = [run_rbfn(split, command) if tool == "rbfn" else run_peer(tool, split)
                    for split in splits]
        if None not in outcomes:
            runs = pd.DataFrame(outcomes)
            rows.append({
                "table": table.name, "rows": len(whole), "inputs": whole.shape[1] - 1,
                "measure": "log loss" if holds_labels(whole[table.target]) else "RMSE",
                "splits": len(splits), "tool": tool, "loss": runs.loss.mean(),
                "standard_error": np.linalg.norm(runs.standard_error) / len(runs),
                "seconds": runs.seconds.mean()})
    means = pd.DataFrame(rows)
    standard = means.set_index("tool").reindex([STANDARD]).iloc[0]
    return means.assign(loss_ratio=means.loss / standard.loss,
                        time_ratio=means.seconds / standard.seconds,
                        counts=int(table.counts and not np.isnan(standard.loss)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds rbfn")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the results")
    arguments = parser.parse_args()
    folder = arguments.build / "tables"
    folder.mkdir(exist_ok=True)
    parts = []
    for table in TABLES:
        parts.append(run_table(table, arguments.build / "rbfn", folder))
        print(parts[-1][["table", "tool", "loss", "loss_ratio", "seconds"]]
              .to_string(index=False, header=False), flush=True)
    results = pd.concat(parts)
    ratios = results[results.counts == 1].set_index("tool")[["loss_ratio", "time_ratio"]]
    geometric_means = np.exp(np.log(ratios).groupby("tool", sort=False).mean())
    results.to_csv(arguments.out / "accuracy_tables.csv", index=False, float_format="%.6g")
    geometric_means.to_csv(arguments.out / "accuracy_tables_means.csv", float_format="%.6g")
    print(geometric_means)


if __name__ == "__main__":
    main()
