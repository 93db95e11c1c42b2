"""Raw text, against spaCy, TextBlob and plain RoBERTa."""

import sys
from collections.abc import Iterator

from benchmarks.inputs import texts
from benchmarks.rows import MILLION, Bench, Row, rate, seconds, short
from benchmarks.timing import Job, command, lines_of, python
from lexdim.models.readers.encoder import NAME as ENCODER
from lexdim.models.readers.encoder import REVISION

_SPACY = "import spacy; nlp = spacy.load('en_core_web_sm', exclude=['ner']); nlp('A start.')"


def _sample(words: int, of: int) -> tuple[str, int]:
    """Python that sets `items` to paragraphs from all through a text, and their words."""
    path, step = texts.text(of), of // words
    count = sum(len(line.split()) for line in path.read_text("utf-8").split("\n")[::step])
    return f"{lines_of(path)}[::{step}]", count


def raw_text(bench: Bench) -> Iterator[Row]:
    """lexdim's times include loading its data. The peers' do not."""
    some, many = bench.size(5 * MILLION), bench.size(20 * MILLION)
    items, words = _sample(bench.size(150_000), some)
    parsing = python(f"{_SPACY}; {items}", "for _ in nlp.pipe(items): pass")
    spacy = rate(words, parsing, 0, "spaCy, {:,.0f} words/s")
    for size, target in ((many, "200 or more"), (some, "")):
        job = command(
            "build", texts.text(size), "--unit=line", "--workers=1", "-o", bench.out / "a"
        )
        yield Row(
            f"`lexdim build`, {short(size)} words, whole process", rate(size, job), spacy, target
        )
    path = texts.text(some)
    job = python("import lexdim", f"lexdim.build({str(path)!r}, unit='line', workers=1)")
    yield Row(f"`lexdim.build()`, {short(some)} words", rate(some, job, 0), spacy)
    for name in ("find", "metaphors", "score"):
        what = f"`lexdim.{name}()`, {short(some)} words"
        ours = rate(some, python(f"import lexdim; {lines_of(path)}", f"lexdim.{name}(items)"), 0)
        yield Row(what, ours, spacy, "100 or more")
    items, words = _sample(bench.size(500_000), some)
    blob = python(
        f"from textblob import TextBlob; TextBlob('good').sentiment; {items}",
        "for item in items: TextBlob(item).sentiment",
    )
    yield Row(what, ours, rate(words, blob, 0, "TextBlob, {:,.0f} words/s"), "5 or more")


def one_pass(bench: Bench) -> Iterator[Row]:
    words = bench.size(MILLION)
    calls = "lexdim.score({0}); lexdim.find({0}); lexdim.score({0}, per_token=True)"
    job = python(
        f"import lexdim; {lines_of(texts.text(words))}; {calls.format('items[::4]')}",
        calls.format("items"),
        "analysis = lexdim.analyze(items); analysis.scores, analysis.pairs, analysis.tokens",
    )
    yield Row(
        f"`lexdim.analyze()` for scores, pairs and tokens, {short(words)} words (time ratio)",
        seconds(job, 1),
        seconds(job, 0, "the three calls, {:.2f} s"),
    )


def one_at_a_time(bench: Bench) -> Iterator[Row]:
    count = bench.size(2000)
    items = lines_of(texts.scattered_sentences(count))
    theirs = python(f"{_SPACY}; {items}", "for item in items: nlp(item)")
    ours = python(
        f"import lexdim; lexdim.score('A start.'); {items}", "for item in items: lexdim.score(item)"
    )
    yield Row(
        "`lexdim.score()` on one sentence at a time",
        rate(count, ours, 0, "{:,.0f} sentences/s"),
        rate(count, theirs, 0, "spaCy, {:,.0f} sentences/s"),
    )


def large_reader(bench: Bench) -> Iterator[Row]:
    count, sample = bench.size(512, least=4), bench.size(96, least=2)
    path = texts.scattered_sentences(count)
    words = [len(line.split()) for line in path.read_text("utf-8").split("\n")]
    pretrained = f"from_pretrained({ENCODER!r}, revision={REVISION!r})"
    theirs = python(
        f"import torch, transformers; {lines_of(path)}[:{sample}]; torch.set_grad_enabled(False); "
        f"split = transformers.AutoTokenizer.{pretrained}; "
        f"model = transformers.AutoModel.{pretrained}; "
        "model(**split('A start.', return_tensors='pt'))",
        "for at in range(0, len(items), 32): "
        "model(**split(items[at : at + 32], padding=True, return_tensors='pt'))",
    )
    ours = python(
        f"import lexdim; {lines_of(path)}; lexdim.score('A start.', reader='large')",
        "lexdim.score(items, reader='large')",
    )
    yield Row(
        f'`lexdim.score(reader="large")`, {count} sentences',
        rate(sum(words), ours, 0),
        rate(sum(words[:sample]), theirs, 0, "plain `roberta-base`, {:,.0f} words/s"),
        "2 or more, within 0.005",
        note=Job(
            (sys.executable, "-m", "benchmarks.precision", str(path), str(2 * sample)),
            keeps_output=True,
        ),
    )


def spacy_component(bench: Bench) -> Iterator[Row]:
    """The blank pipeline makes the Docs beforehand, so that the rest is timed by itself."""
    kinds = {
        "sentences": lines_of(texts.sentences(bench.size(25_000))),
        "texts of 200 paragraphs": f"{lines_of(texts.text(bench.size(MILLION // 2)))}; "
        "items = ['\\n\\n'.join(items[at : at + 200]) for at in range(0, len(items), 200)]",
    }
    for kind, items in kinds.items():
        job = python(
            f"import lexdim, spacy; {items}; nlp = spacy.blank('en'); "
            "docs = list(nlp.pipe(items)); nlp.add_pipe('lexdim'); "
            "analysis = lexdim.analyze(items); analysis.scores, analysis.pairs",
            "lexdim.score(items)",
            "for doc in nlp.pipe(docs): doc._.lexdim",
            "for doc in docs: doc._.lexdim_pairs, doc._.lexdim_metaphors",
        )
        score = seconds(job, 0, "`lexdim.score()`, {:.2f} s")
        yield Row(f"The spaCy component, {kind} (time ratio)", seconds(job, 1), score, "2 or less")
        yield Row("Then reading every pair and metaphor (time ratio)", seconds(job, 2), score)
