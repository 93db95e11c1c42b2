"""From files to COUNTS and their manifest."""

import warnings
from contextlib import nullcontext
from dataclasses import asdict, replace
from typing import Any

from lexdim.annotate import pipelines
from lexdim.annotate.network import NAME
from lexdim.base.errors import LexdimError, LexdimWarning, listing
from lexdim.base.notices import notify
from lexdim.base.progress import progress_bar
from lexdim.base.workers import worker_count
from lexdim.corpus.blocks import ReadingLog
from lexdim.corpus.build.checkpoints import Checkpoints
from lexdim.corpus.build.plan import PlannedFile, plan
from lexdim.corpus.build.running import dask_client, run_shards
from lexdim.corpus.build.shards import make_shards
from lexdim.corpus.formats.ngrams import NgramFormat
from lexdim.corpus.formats.tabular import Tabular
from lexdim.corpus.settings import Settings
from lexdim.io.source import Source
from lexdim.lexicon.adding import NumberedCounts, RunningSum
from lexdim.lexicon.counts import Counts
from lexdim.lexicon.manifest import Manifest, SourceRecord
from lexdim.lexicon.rates import EVERYTHING
from lexdim.lexicon.store import Stored


def _plan_inputs(
    sources: list[Source], pair_sources: list[Source], settings: Settings
) -> tuple[list[PlannedFile], list[str]]:
    """The files to count, and the names of those that are left out."""
    inputs = plan(sources, settings)
    if pair_sources:
        # --format and --fields describe the main corpus; the other is recognized.
        others = plan(pair_sources, replace(settings, format=None, fields=None, tagset=None))
        inputs = [replace(entry, supplies=entry.supplies - {"pairs"}) for entry in inputs]
        inputs += [replace(entry, supplies=entry.supplies & {"pairs"}) for entry in others]
    inputs = [entry for entry in inputs if entry.supplies]
    counted = {entry.source for entry in inputs}
    return inputs, [source.name for source in (*sources, *pair_sources) if source not in counted]


def count_corpus(
    sources: list[Source],
    pair_sources: list[Source],
    settings: Settings,
    *,
    workers: int | None,
    scheduler: Any,
    checkpoints: Checkpoints | None,
    progress: bool,
) -> Stored:
    workers = worker_count(workers)
    inputs, left_out = _plan_inputs(sources, pair_sources, settings)
    _name_idle_options(inputs, settings)
    annotator = None
    if any(entry.reader.annotates for entry in inputs):
        annotator = pipelines.describe(settings.spacy) if settings.spacy else NAME
    total, log = RunningSum(), ReadingLog(settings.skip_bad)

    def take(counts: NumberedCounts, found: ReadingLog) -> None:
        total.add(counts)
        log.add(found)
        for name, notice in found.notices:
            notify(name, notice)

    with dask_client(scheduler) if scheduler else nullcontext() as client:
        if client:
            workers = max(workers, sum(client.nthreads().values()))
        shards, remaining = make_shards(inputs, workers, resumable=checkpoints is not None), []
        with progress_bar(
            "Counting", sum(shard.size for shard in shards), show=progress
        ) as advance:
            for shard in shards:
                if checkpoints and (kept := checkpoints.load(shard)):
                    take(*kept)
                    advance(shard.size)
                else:
                    remaining.append(shard)
            finished = run_shards(remaining, workers, client, advance)
            for done, (shard, counts, found) in enumerate(finished, 1):
                if checkpoints and done < len(remaining):  # the last goes straight to the lexicon
                    checkpoints.save(shard, counts, found)
                take(counts, found)

    summed = total.total()
    _check(summed, inputs, settings, log)
    chosen = {name: value for name, value in asdict(settings).items() if value}
    manifest = Manifest(
        sources=[_record(entry, log) for entry in inputs],
        annotator=annotator,
        settings=chosen | ({"pairs_from": True} if pair_sources else {}),
        left_out=left_out,
    )
    return Stored.of(summed, manifest)


def _name_idle_options(inputs: list[PlannedFile], settings: Settings) -> None:
    readers = {entry.reader for entry in inputs}
    has_table = any(isinstance(reader, Tabular) for reader in readers)
    has_raw_text = any(reader.annotates for reader in readers)
    is_idle = {
        "--column": settings.column and not has_table,
        "--header": settings.header is not None and not has_table,
        "--sheet": settings.sheet and all(reader.name != "xlsx" for reader in readers),
        "--fields": settings.fields and all(reader.name != "vertical" for reader in readers),
        "--tagset": settings.tagset
        and all(getattr(r, "tagset", 0) != settings.tagset for r in readers),
        "--spacy": settings.spacy and not has_raw_text,
        "--unit": settings.unit != "file" and not has_raw_text,
    }
    if idle := [option for option, is_so in is_idle.items() if is_so]:
        formats = listing(sorted({reader.name for reader in readers}))
        message = f"{listing(idle)} has no effect on this corpus, which is {formats}."
        warnings.warn(message, LexdimWarning, stacklevel=4)


def _check(counts: Counts, inputs: list[PlannedFile], settings: Settings, log: ReadingLog) -> None:
    names = listing((entry.source.name for entry in inputs), 3)
    if not counts.rows and not all(isinstance(entry.reader, NgramFormat) for entry in inputs):
        raise LexdimError(f"There are no words to count in {names}.")
    if not counts.rows:
        raise LexdimError(
            f"{names}, read as {inputs[0].reader.name}, has no tagged n-grams that this set counts."
        )
    if (
        settings.group_by
        and counts.words["group"].is_null().all()
        and counts.pairs["group"].is_null().all()
    ):
        raise LexdimError(
            f"Nothing in {names} has a "
            f"{settings.group_by}{' in those years' if settings.years else ''} to group by. "
            "Choose folder, file, prefix, year, or a metadata field that the corpus has."
        )
    if log.lines or log.damaged:
        message = (
            f"Skipped {log.lines.total():,} bad lines, and the end of {len(log.damaged)} "
            "damaged files."
        )
        warnings.warn(message, LexdimWarning, stacklevel=4)


def _record(entry: PlannedFile, log: ReadingLog) -> SourceRecord:
    source, reader = entry.source, entry.reader
    record = SourceRecord(
        name=source.name,
        format=reader.name,
        bytes=source.size,
        digest=log.digests[source],
        digest_of_ends=source.digest_of_ends(),
        unit=reader.settings.unit if reader.annotates else None,
        supplies=None if entry.supplies == EVERYTHING else sorted(entry.supplies),
        incomplete=entry.incomplete,
        skipped_lines=log.lines[source.name],
        damaged=source.name in log.damaged,
    )
    if not isinstance(reader, NgramFormat):
        return record
    shard = reader.shard(source)
    place = [shard.edition, shard.name] if shard else ["", record.digest]
    return replace(record, cutoff=reader.cutoff, ngrams=[reader.family, str(reader.size), *place])
