"""Print every accuracy figure, and fail if one has dropped below `recorded.json`."""

import argparse
import json
import os
import sys
from importlib import import_module
from pathlib import Path

import polars as pl

from evaluation.figures import LARGE, SHIPPED
from lexdim.base.results import table_text

RECORDED = Path(__file__).with_name("recorded.json")
TOLERANCE = 0.005  # refitting on another processor moves a figure about this much
CALIBRATION = "probabilities over true count"
PARTS = (
    *("annotation", "damage", "held_out", "fast_reader", "large_reader", "comparison", "groups"),
    *("cross_validated", "ablations"),
)


def _shares(figures: pl.DataFrame) -> pl.DataFrame:
    """A group's share of the gain is what its absence loses, over what all the groups' lose."""
    method, value = pl.col("method"), pl.col("value")
    whole = pl.coalesce(
        value.filter(method == name).first().over("task") for name in ("with all groups", SHIPPED)
    )
    loss = pl.when(method.str.starts_with("without")).then((whole - value).clip(0))
    return figures.with_columns(share_of_gain=(loss / loss.sum().over("task")).fill_nan(None))


def _dropped(task: str, value: float, recorded: float) -> bool:
    if CALIBRATION in task:
        return abs(value - 1) > abs(recorded - 1) + 10 * TOLERANCE
    return value < recorded - TOLERANCE


def main() -> None:
    parser = argparse.ArgumentParser("python -m evaluation", description=__doc__)
    parser.add_argument("data", help="the data folder that training/README.md describes")
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=PARTS, help="the last two refit models"
    )
    parser.add_argument(
        "--record", action="store_true", help="accept these figures as the new floor"
    )
    options = parser.parse_args()
    os.environ["LEXDIM_DATA"] = options.data

    found = [
        figure
        for part in options.only
        for task in import_module(f"evaluation.{part}").TASKS
        for figure in task()
    ]
    figures = _shares(pl.DataFrame(found))
    print(table_text(pl.concat(figures.partition_by("task"))))
    shipped = figures.filter(pl.col("method").is_in([SHIPPED, LARGE]))
    ours = {
        task + ", large reader" * (method == LARGE): round(value, 4)
        for task, method, value in shipped.select("task", "method", "value").iter_rows()
    }
    recorded = json.loads(RECORDED.read_text(encoding="utf-8"))
    if options.record:
        RECORDED.write_text(
            json.dumps(recorded | ours, indent=2, ensure_ascii=False) + "\n", encoding="utf-8"
        )
    elif dropped := [
        f"{task}: {value} from {recorded[task]}"
        for task, value in ours.items()
        if _dropped(task, value, recorded[task])
    ]:
        sys.exit("These figures dropped:\n" + "\n".join(dropped))


if __name__ == "__main__":
    main()
