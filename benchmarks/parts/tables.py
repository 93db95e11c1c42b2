"""Tables through the command, and into workbooks."""

from collections.abc import Iterator

from benchmarks.inputs import derived, texts
from benchmarks.rows import MILLION, Bench, Row, seconds, short
from benchmarks.timing import command, python

_WRITERS = {
    "XlsxWriter": "import xlsxwriter; book = xlsxwriter.Workbook(output, {'constant_memory': True})"
    "; sheet = book.add_worksheet()"
    "; [sheet.write_row(at, 0, row) for at, row in enumerate(frame.iter_rows())]; book.close()",
    # Faster, but it changes some cells' values.
    "rustpy-xlsxwriter": "import rustpy_xlsxwriter as fast; fast.write_worksheet(frame, output)",
}


def csv(bench: Bench) -> Iterator[Row]:
    rows = bench.size(MILLION // 4)
    path = texts.table(rows)
    in_python = python(
        f"import lexdim, polars; items = polars.read_csv({str(path)!r})['text'].to_list()",
        "lexdim.score(items)",
    )
    job = command("score", path, "-o", bench.out / "a.csv")
    yield Row(
        f"`lexdim score`, a CSV of {short(rows)} sentences, whole process (time ratio)",
        seconds(job, pattern="{:.1f} s, {megabytes:.0f} MB"),
        seconds(in_python, 0, "`lexdim.score()`, {:.1f} s"),
    )


def xlsx(bench: Bench) -> Iterator[Row]:
    for name, words in (("pairs", MILLION), ("tokens", MILLION // 10)):
        path, output = derived.results(name, bench.size(words)), str(bench.out / "a.xlsx")
        setup = f"import polars; frame = polars.read_parquet({str(path)!r})"
        ours = python(
            f"{setup}; import pathlib; from lexdim.io.tables import table, workbooks",
            f"workbooks.write_workbook([frame], pathlib.Path({output!r}), table.Notes({{}}, {{}}))",
        )
        for peer, write in _WRITERS.items():
            theirs = python(f"{setup}; output = {output!r}", write)
            yield Row(
                f"The {name} of {short(bench.size(words))} words, written as xlsx (time ratio)",
                seconds(ours, 0),
                seconds(theirs, 0, f"`{peer}`, {{:.2f}} s"),
                "1.2 or less" if peer == "XlsxWriter" else "",
            )
