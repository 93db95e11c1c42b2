"""Matched stimuli: the solver against brute force, and tables as users bring them."""

import subprocess
import sys
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import lexdim
from lexdim import LexdimError, LexdimWarning
from lexdim.study.matching import solving, two_conditions

pytestmark = pytest.mark.filterwarnings("ignore:(The conditions still|Rows left out)")

LIST = """word,condition
table,concrete
river,concrete
hammer,concrete
cat,concrete
umbrella,concrete
truth,abstract
belief,abstract
justice,abstract
ego,abstract
"""
BY_LETTERS = ("--by", "condition", "--on", "letters")


def cloud(size, conditions=2, shift=0.7, decimals=9):
    condition = np.arange(size) % conditions
    x, y = (np.random.default_rng(1).normal(size=(2, size)) + shift * condition).round(decimals)
    words = [f"w{at}" for at in range(size)]
    return pl.DataFrame({"word": words, "condition": condition, "x": x, "y": y})


def distance(rows, table):
    """Of one set."""
    points = np.array([(row["x"], row["y"]) for row in rows])
    spread = np.array([table[name].std(ddof=0) or 1 for name in "xy"])
    return sum((((a - b) / spread) ** 2).sum() for a, b in combinations(points, 2))


def total(chosen, table):
    return sum(distance(part.to_dicts(), table) for part in chosen.partition_by("set"))


def brute_force(table, tolerance, is_exact):
    """The least total distance for each number of sets that can be made."""
    best = {frozenset(): 0.0}
    for rows in product(*(part.to_dicts() for part in table.partition_by("condition"))):
        words = frozenset(row["word"] for row in rows)
        is_near = tolerance is None or np.ptp([row["x"] for row in rows]) <= tolerance
        is_alike = not is_exact or len({row["kind"] for row in rows}) == 1
        if is_near and is_alike and len(words) == len(rows):
            cost = distance(rows, table)
            for used, so_far in list(best.items()):
                if not used & words:
                    best[used | words] = min(best.get(used | words, np.inf), so_far + cost)
    size = table["condition"].n_unique()
    counts = {len(used) // size for used in best}
    return {n: min(cost for used, cost in best.items() if len(used) == n * size) for n in counts}


@pytest.mark.parametrize(("conditions", "each"), [(2, 5), (3, 4), (4, 3)])
@given(
    seed=st.integers(0, 10**6),
    tolerance=st.sampled_from([None, None, 0, 1, 2]),
    is_exact=st.booleans(),
    shares_words=st.booleans(),
)
def test_it_finds_what_brute_force_finds(conditions, each, seed, tolerance, is_exact, shares_words):
    random, size = np.random.default_rng(seed), conditions * each
    words = random.integers(0, size, size) if shares_words else range(size)
    table = pl.DataFrame(
        {
            "word": [f"w{word}" for word in words],
            "condition": np.arange(size) % conditions,
            "x": random.integers(0, 4, size),
            "y": random.normal(size=size).round(seed % 3),
            "kind": random.random(size) < 0.8,
        }
    ).unique(["word", "condition", "x", "y"], maintain_order=True)
    design = {"by": "condition", "on": {"x": tolerance, "y": None}, "exact": ["kind"] * is_exact}
    best = brute_force(table, tolerance, is_exact)
    for n in range(max(max(best) - 1, 1), max(best) + 1):
        chosen = lexdim.match(table, n=n, **design)
        assert total(chosen, table) == pytest.approx(best[n], abs=1e-6)
        assert chosen["word"].n_unique() == len(chosen) == n * conditions
        assert chosen.select("set", "condition").n_unique() == len(chosen)
    with pytest.raises(LexdimError, match=f"Only {max(best)} sets? can be made"):
        lexdim.match(table, n=max(best) + 1, **design)


@pytest.fixture
def pruned(monkeypatch):
    """So that a small table is solved as a large one is."""
    monkeypatch.setattr(solving, "_MOST_LISTED", 0)
    monkeypatch.setattr(two_conditions, "_MOST_CELLS", 0)
    monkeypatch.setattr(two_conditions, "_MOST_EDGES", 0)


@pytest.mark.parametrize("n", [5, 60, 100])
def test_pruning_proves_the_optimum_for_two_conditions(pruned, n):
    table = cloud(200)
    points = table.select(pl.col("x", "y") / pl.col("x", "y").std(ddof=0)).to_numpy()
    costs = np.pad(cdist(points[::2], points[1::2], "sqeuclidean"), [(0, 0), (0, 100 - n)])
    chosen, report = lexdim.match(table, by="condition", on=["x", "y"], n=n, report=True)
    assert total(chosen, table) == pytest.approx(costs[linear_sum_assignment(costs)].sum())
    assert "pruned" not in str(report)


def test_pruning_finds_the_most_sets_within_tolerances(request):
    def refusal():
        with pytest.raises(LexdimError) as error:
            lexdim.match(cloud(300), by="condition", on={"x": 0.4, "y": 0.4}, n=150)
        return str(error.value).split()[1]

    exact = refusal()
    request.getfixturevalue("pruned")
    assert refusal() == exact


def test_the_report_says_when_the_search_was_pruned():
    table = cloud(900, conditions=3)
    chosen, report = lexdim.match(table, by="condition", on=["x=0.3", "y"], n=30, report=True)
    assert " ".join(str(report).split()).count("pruned set of candidates") == 2
    assert chosen["word"].n_unique() == 90
    assert chosen.group_by("set").agg(pl.col("x").max() - pl.col("x").min())["x"].max() <= 0.3


def test_many_conditions_on_one_control_are_matched_in_rank_order():
    table = cloud(240, conditions=4).with_columns(y=0)
    in_order = table.with_columns(set=pl.col("x").rank().over("condition"))
    chosen = lexdim.match(table, by="condition", on="x", n=60)
    assert total(chosen, table) == pytest.approx(total(in_order, table))


def test_the_seed_decides_ties_and_the_order_of_rows_does_not():
    table = cloud(40_000, decimals=0)
    first, again, other = (
        lexdim.match(rows, by="condition", on=["x", "y"], n=300, seed=seed)
        for rows, seed in ((table, 0), (table.reverse(), 0), (table, 1))
    )
    assert first.equals(again)
    assert set(first["word"]) != set(other["word"])
    assert total(first, table) == total(other, table) == 0
    assert first["x"].n_unique() > 3


def test_concrete_and_abstract_nouns_are_balanced():
    chosen, report = lexdim.match(
        lexdim.words(min_count=20),
        by={"concreteness": {"abstract": (None, 2.5), "concrete": (4, 5)}},
        where="word_class=noun",
        on=["letters", "general_zipf"],
        n=300,
        report=True,
    )
    abstract, concrete = chosen.partition_by("condition")
    assert len(abstract) == len(concrete) == 300
    assert abstract["concreteness"].max() <= 2.5 and concrete["concreteness"].min() >= 4
    assert set(chosen["word_class"]) == {"noun"}
    for name in ("letters", "general_zipf"):
        assert abs(abstract[name].mean() - concrete[name].mean()) < 0.05 * chosen[name].std()
    assert report.tables["stimuli"].equals(chosen)


def test_the_report_gives_means_and_cohens_d():
    table = pl.DataFrame({"arm": [*"aaabbb"], "x": [1, 2, 3, 2, 3, 4]})
    with pytest.warns(LexdimWarning, match="differ by 1.00 standard deviations in x"):
        _, report = lexdim.match(table, by="arm", on="x", n=3, report=True)
    assert report.tables["means"].rows() == [("x", "a", 2, 1, 1, 3), ("x", "b", 3, 1, 2, 4)]
    assert report.tables["differences"].rows() == [("x", 1, 1, 1)]
    assert "by more than 1 standard deviations" in report.sections[-1].paragraphs[0]


def test_conditions_cross_and_ranges_that_meet_share_no_value():
    table = pl.DataFrame({"arm": [*"aaabbb"], "score": [1, 3, 9] * 2, "x": [0, 0, 0, 0, 0, 0]})
    chosen = lexdim.match(table, by=["arm", "score=low:1..3,high:3..5"], on="x", n=1)
    assert chosen.select("condition", "score").rows() == [
        ("a / low", 1),
        ("a / high", 3),
        ("b / low", 1),
        ("b / high", 3),
    ]


def test_nulls_and_repeats_are_counted_aloud():
    table = pl.DataFrame(
        {
            "word": ["cat", "Cat ", "dog", "hen", None, "ego", "joy", "woe"],
            "condition": ["a", "a", "a", None, "a", "b ", "b", "b"],
            "x": ["1", "1", "5,0", "1", "1", "1", "1", "NA"],
        }
    )
    counts = "1 with no word, 1 with no condition, 1 with no x, 1 repeating"
    with pytest.warns(LexdimWarning, match=counts):
        chosen = lexdim.match(table, by="condition", on="x", n=2)
    assert sorted(chosen["word"]) == ["cat", "dog", "ego", "joy"]


def test_a_refusal_names_the_control_that_binds():
    table = pl.DataFrame(
        {"arm": [*"aaabbb"], "x": [4.1, 5, 6, 4.3, 7, 8], "y": [1, 2, 3] * 2, "kind": [*"uuuuuv"]}
    )
    with pytest.raises(LexdimError, match=r"Only 1 set .* 0.2 on x binds: without it, 2 can"):
        lexdim.match(table, by="arm", on={"x": 0.2, "y": 5}, exact="kind", n=3)
    with pytest.raises(LexdimError, match=r"Only 2 sets .* exact match on kind binds"):
        lexdim.match(table, by="arm", on="x", exact="kind", n=3)
    with pytest.raises(LexdimError, match=r"Only 3 sets .* 'a' has 3 candidates"):
        lexdim.match(table, by="arm", on="x", n=4)


def test_a_plain_list_is_enough_however_it_comes(command):
    Path("list.csv").write_text(LIST)
    design = {"by": "condition", "on": "letters=0", "n": 3}
    chosen = lexdim.match(Path("list.csv"), **design)
    assert chosen.columns == ["word", "condition", "set", "letters"]
    assert sorted(chosen["letters"]) == [3, 3, 5, 5, 6, 6]
    frame = pd.read_csv("list.csv").set_index(np.arange(9) * 10)
    in_pandas = lexdim.match(frame, **design)
    assert in_pandas.to_dict("list") == chosen.to_dict(as_series=False)
    assert list(frame.loc[in_pandas.index, "word"]) == list(chosen["word"])
    piped = command("match", "--by", "condition", "--on", "letters=0", "-n", 3, stdin=LIST.encode())
    assert piped.table.equals(chosen.cast(pl.String))
    assert "For a methods section" in piped.err


@pytest.mark.parametrize("as_phrases", [False, True])
def test_pairs_get_their_words_columns(as_phrases):
    pairs = pl.DataFrame(
        {
            "adjective": ["dark", "dark", "dark", "warm"],
            "noun": ["room", "corridor", "thoughts", "tone"],
            "use": ["literal", "literal", "figurative", "figurative"],
        }
    )
    if as_phrases:
        pairs = pairs.select("use", item=pl.concat_str("adjective", "noun", separator=" "))
    chosen = lexdim.match(pairs, by="use", on="noun_letters", exact="adjective", n=1)
    assert chosen.select("adjective", "noun_letters").rows() == [("dark", 8), ("dark", 8)]


def test_the_command_writes_rows_a_page_and_figures(command):
    Path("list.csv").write_text(LIST.replace("abstract", "<b>abstract</script>"))
    outputs = ("-o", "rows.csv", "--report", "report.html", "--export", "paper")
    outcome = command("match", "list.csv", *BY_LETTERS, "-n", 3, *outputs)
    assert outcome.status == 0, outcome.err
    assert pl.read_csv("rows.csv")["set"].to_list() == [1, 1, 2, 2, 3, 3]
    page = Path("report.html").read_text(encoding="utf-8")
    assert "standardized_difference" in page and "<b>abstract" not in page
    assert "Share of items" in Path("paper/distributions.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (LIST, ("--by", "condition", "--on", "length"), "lexdim can add"),
        (LIST, ("--by", "condition", "--on", "word_class"), "--exact"),
        (LIST, ("--by", "condition"), "--on"),
        (LIST, ("--by", "condition", "--on", "letters=-1"), "0 or more"),
        (LIST, ("--by", "condition=concrete,vague", "--on", "letters"), "'vague'"),
        (LIST, ("--by", "concreteness=1..3,2..5", "--on", "letters"), "overlap"),
        (LIST, ("--by", "concreteness=1..3,7..9", "--on", "letters"), "'7..9' has 0"),
        (LIST, (*BY_LETTERS, "--min-count", 5), "--all"),
        (LIST, (*BY_LETTERS, "--all", "words"), "--all"),
        (LIST, (*BY_LETTERS, "-o", "list.csv"), "--force"),
        (LIST + "hope,Abstract\n", BY_LETTERS, "'Abstract'"),
        ("word,condition\n", BY_LETTERS, "no rows"),
        ("word,condition,letters\ncat,a,3\nego,b,3o\n", BY_LETTERS, "line 3"),
        ('word,condition,letters\ncat,a,"1,200"\nego,b,900\n', BY_LETTERS, "thousands"),
        ("word;condition;letters;x\ncat;a;1.200;2,5\nego;b;900;3\n", BY_LETTERS, "thousands"),
    ],
)
def test_mistakes_are_named(command, text, options, cause):
    Path("list.csv").write_text(text)
    assert command("match", "list.csv", "-n", 1, *options).fails_with(cause)
    assert Path("list.csv").read_text() == text


def test_slow_libraries_are_imported_only_when_needed():
    code = (
        "import sys, lexdim.cli; assert 'lexdim.study' not in sys.modules;"
        "lexdim.match; assert not {'sklearn', 'altair'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_header_can_be_named(command):
    rows = "dog,a\ncat,a\npen,b\ncup,b\n"
    Path("a.csv").write_text(f"word,kind\nitem,condition\n{rows}")
    design = ["--by", "condition", "--on", "letters", "-n", "2"]
    table = command("match", "a.csv", "--header", "2", *design).table
    assert sorted(table["item"]) == ["cat", "cup", "dog", "pen"]
