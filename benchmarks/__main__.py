"""Print each figure as a ratio to its peer's. Linux only, for it pins processes to cores."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.parts import formats, growth, raw_text, small_jobs, tables, workers
from benchmarks.rows import HEADER, Bench, measured

# Each part's rounds. Those with targets come first.
_ROUNDS = {
    raw_text.raw_text: 3,
    small_jobs.start_up: 15,
    raw_text.spacy_component: 3,
    tables.xlsx: 3,
    raw_text.large_reader: 3,
    workers.workers_on_corpus: 3,
    growth.ten_times: 3,
    raw_text.one_pass: 3,
    raw_text.one_at_a_time: 3,
    small_jobs.look_ups: 3,
    tables.csv: 3,
    formats.formats: 3,
    formats.ngrams: 3,
    workers.workers_on_one_file: 3,
    growth.memory: 1,
}
_PARTS = {part.__name__: part for part in _ROUNDS}


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", help="the data folder that training/README.md describes")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=list(_PARTS))
    parser.add_argument("--skip", nargs="+", choices=_PARTS, default=[], metavar="PART")
    parser.add_argument("--prepare", action="store_true", help="only make the inputs")
    parser.add_argument("--small", action="store_true", help="try each part once, on tiny inputs")
    parser.add_argument("--earlier", metavar="SRC", help="a release to compare start-up with")
    return parser.parse_args()


def main() -> int:
    options, has_failed = _options(), False
    os.environ["LEXDIM_DATA"] = options.data
    for name in (name for name in options.only if name not in options.skip):
        part, began = _PARTS[name], time.perf_counter()
        with tempfile.TemporaryDirectory() as out:
            rows = list(part(Bench(Path(out), options.small, options.earlier)))
            try:
                if not options.prepare:
                    lines = measured(rows, 1 if options.small else _ROUNDS[part])
                    print(f"## {name}\n", HEADER, *lines, "", sep="\n", flush=True)
            except ChildProcessError as error:  # the other parts are still worth having
                has_failed = True
                print(f"{name} failed: {error}", file=sys.stderr)
        print(f"{name} took {time.perf_counter() - began:.0f} s.", file=sys.stderr)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
