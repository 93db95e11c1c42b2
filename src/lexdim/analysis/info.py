"""What a lexicon is made of, and what a methods section needs to say."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Final

import polars as pl

from lexdim.analysis.basis import Basis, Job
from lexdim.analysis.methods import methods_paragraph
from lexdim.annotate.network import NAME
from lexdim.base.errors import listing
from lexdim.base.resources import DATA
from lexdim.base.results import Report, Section
from lexdim.base.version import VERSION
from lexdim.lexicon.manifest import Manifest
from lexdim.lexicon.rates import FEATURES
from lexdim.models.fitted import SHIPPED_MODELS

CITATIONS: Final = {
    "The method": "Hill, F., & Korhonen, A. (2014). Concreteness and subjectivity as dimensions of "
    "lexical meaning. Proceedings of ACL 2014 (Short Papers).",
    "Ratings of words": "Brysbaert, M., Warriner, A. B., & Kuperman, V. (2014). Concreteness "
    "ratings for 40 thousand generally known English word lemmas. Behavior Research Methods, 46.",
    "Ratings of phrases": "Muraki, E. J., Abdalla, S., Brysbaert, M., & Pexman, P. M. (2023). "
    "Concreteness ratings for 62,000 English multiword expressions. Behavior Research Methods, 55.",
    "Modality": "Lynott, D., Connell, L., Brysbaert, M., Brand, J., & Carney, J. (2020). The "
    "Lancaster Sensorimotor Norms. Behavior Research Methods, 52.",
    "The fitted models' training data": "Futrell, Dyer & Scontras (2020) for subjectivity; "
    "Tsvetkov et al. (2014), Gutiérrez et al. (2016) and Steen et al. (2010) for nonliteral; "
    "Antici et al. (2024) for opinion.",
    "The readers' encoder": "Liu, Y., et al. (2019). RoBERTa: A robustly optimized BERT "
    "pretraining approach. arXiv:1907.11692.",
}
_GLASGOW: Final = {
    "The ratings in use": "Scott, G. G., Keitel, A., Becirspahic, M., Yao, B., & Sereno, S. C. "
    "(2019). The Glasgow Norms: Ratings of 5,500 words on nine scales. Behavior Research Methods, "
    "51."
}
_SOURCES_SHOWN = 30
_NEEDS = {
    "left_tendency": "biarcs or 3-grams",
    "modifiability": "both nodes and arcs, or both 1-grams and 2-grams",
    "predicativity": "nodes; Google Books Ngrams have no syntax",
    "pairs": "arcs or 2-grams",
}


def _digest(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:12]


def _digest_of(text: str) -> str:
    return _digest([text.encode()])


@cache
def _data_version(models: Path) -> str:
    others = [path for path in sorted(DATA.rglob("*.*")) if SHIPPED_MODELS not in path.parents]
    return _digest(path.read_bytes() for path in (*others, *sorted(models.rglob("*.*"))))


def provenance(basis: Basis, reader: str | None = None) -> dict[str, str]:
    """Everything that a result depends on. Equal digests mean equal data."""
    evidence, model = basis.evidence, basis.trained
    manifest, norms = evidence.manifest, evidence.norms
    sources = sorted(
        f"{source.digest} {source.unit} {source.supplies}" for source in manifest.sources
    )
    identity = _digest_of(repr((sources, manifest.annotator, manifest.settings)))
    ratings = _digest_of(norms.table.select("word", "rating").write_csv())
    origin = "default" if evidence.is_default_corpus else "own"
    facts = {
        "lexdim version": VERSION,
        "data version": _data_version(basis.models.folder),
        "annotator": NAME,
        "reader": reader,
        "lexicon": f"{origin}, {evidence.size:,} words, {identity}",
        "group": evidence.group,
        "norms": f"{norms.name}, scale {norms.scale[0]:g} to {norms.scale[1]:g}, {ratings}",
        **{f"added norm {norm.name}": f"{norm.origin}, {norm.digest}" for norm in basis.added},
        "model": model and f"{', '.join(model.classes)}, {_digest_of(model.to_json())}",
        "cite": CITATIONS["The method"],
    }
    return {name: fact for name, fact in facts.items() if fact}


def describe(basis: Basis, reader: str | None = None) -> Report:
    """Without `reader`, the methods paragraph is for the default one."""
    evidence, in_use = basis.evidence, Job(basis, reader=reader or Job.reader).reader
    facts, manifest = provenance(basis, reader), evidence.manifest
    versions = pl.DataFrame({"part": list(facts), "version": list(facts.values())})
    versions = versions.filter(pl.col("part") != "cite")
    sources = pl.DataFrame(
        [(s.name, s.format, s.bytes) for s in manifest.sources],
        ["source", "format", "bytes"],
        orient="row",
    )
    groups = pl.DataFrame(
        list(evidence.group_sizes.items()), {"group": str, "words": int}, orient="row"
    )
    corpus = Section(
        "Corpus",
        _corpus_notes(manifest),
        {"first_sources": sources.head(_SOURCES_SHOWN), "groups": groups},
        data={"sources": sources},
    )
    citations = [f"The software: lexdim {VERSION}, with data version {facts['data version']}."]
    cited = CITATIONS | (_GLASGOW if "glasgow" in evidence.norms.table["source"] else {})
    citations += [f"{purpose}: {reference}" for purpose, reference in cited.items()]
    sections = [Section("Versions", tables={"versions": versions}), corpus]
    if limits := _limits(manifest):
        sections.append(Section("Limits of these counts", limits))
    sections.append(Section("For a methods section", [methods_paragraph(basis, in_use, facts)]))
    return Report(f"lexdim {VERSION}", [*sections, Section("What to cite", citations)], facts)


def _corpus_notes(manifest: Manifest) -> list[str]:
    formats = Counter(source.format for source in manifest.sources)
    note = (
        f"Counted by lexdim {manifest.lexdim} from these files: "
        + ", ".join(f"{n:,} {name}" for name, n in formats.items())
        + "."
    )
    if manifest.annotator:
        note += f" Annotator: {manifest.annotator}."
    settings = ", ".join(f"{name} {value}" for name, value in manifest.settings.items())
    notes = [f"{note} Settings: {settings}."]
    if manifest.left_out:
        notes.append(f"Left out, as no part of the corpus: {listing(manifest.left_out)}.")
    return notes


def _limits(manifest: Manifest) -> list[str]:
    notes = [
        f"{name} is null, and so is subj_sum: no source can supply it. It needs "
        f"{_NEEDS.get(name, 'nodes or 1-grams')}."
        for name in FEATURES
        if not manifest.supplies(name)
    ]
    if "pairs" not in manifest.supplied:
        notes.append(
            "count, expected_concreteness, subj_profile and delta are null: no source can supply "
            f"pairs. They need {_NEEDS['pairs']}, or --pairs-from."
        )
    if manifest.cutoffs:
        notes.append(
            f"The n-grams have a frequency cut-off of {max(manifest.cutoffs.values())}. A count or "
            "feature of 0 may be its work, so it is null, and adds nothing to subj_sum."
        )
    if any(source.incomplete for source in manifest.sources):
        notes.append("A set of n-gram shards was incomplete, which skews every word.")
    lines, files = (
        sum(getattr(s, name) for s in manifest.sources) for name in ("skipped_lines", "damaged")
    )
    if lines or files:
        notes.append(f"Skipped: {lines:,} bad lines, and the end of {files:,} damaged files.")
    return notes
