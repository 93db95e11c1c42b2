"""Each word gets its own value, and any other norms stand beside it."""

from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from treebank import write

import lexdim
from lexdim import LexdimError


def token(text, word, lexicon=lexdim):
    return lexicon.score(text, per_token=True).filter(token=word).row(0, named=True)


@pytest.mark.parametrize(
    ("text", "word", "entry"),
    [
        ("Prices rose.", "rose", "rise"),
        ("I saw the problem.", "saw", "see"),
        ("Then she leaves the room.", "leaves", "leave"),
        ("This box is lighter than that one.", "lighter", "light"),
        ("He felt the cloth.", "felt", "feel"),
        ("She picked a rose.", "rose", "rose"),
        ("He broke his glasses.", "glasses", "glasses"),
        ("We drank.", "drank", "drank"),
    ],
)
def test_a_form_does_not_get_another_words_rating(text, word, entry):
    row = token(text, word)
    assert (row["rated_as"], row["concreteness"]) == (entry, lexdim.words(entry)["concreteness"][0])
    assert lexdim.words(word)["rated_as"][0] == word


def test_a_name_does_not_borrow_a_words_rating():
    names, words = ["China", "US", "Turkey"], ["china", "CHINA", "us", "Apple", "Monday", "TV"]
    assert (
        lexdim.words(names).select("concreteness", "word_class").rows()
        == [(None, "proper noun")] * 3
    )
    assert lexdim.words(words)["concreteness_source"].to_list() == ["brysbaert"] * len(words)


@pytest.mark.parametrize(("british", "other"), [("cheque", "check"), ("kerb", "curb")])
def test_a_word_is_not_counted_as_its_american_homograph(british, other):
    first, second = lexdim.words([british, other]).to_dicts()
    assert first["rated_as"] in (british, other)
    assert 0 < first["noun_count"] < second["noun_count"]
    assert lexdim.words("cheque")["rated_as"][0] == "check"


def test_a_word_keeps_its_rating_where_its_capitals_change_nothing():
    written = ["Congress", "Easter", "Republicans", "CHIP", "NET", "CHAPTER"]
    table = lexdim.words(written).drop("word")
    assert table["concreteness"].null_count() == 0
    assert_frame_equal(table, lexdim.words([word.lower() for word in written]).drop("word"))


def test_a_format_1_lexicon_cannot_count_a_word_that_it_took_for_another():
    old = lexdim.load(Path(__file__).parent / "saved" / "lexicon-1")
    assert old.words(["cheque", "tyres", "walrus"])["noun_count"].to_list() == [None, None, 0]
    assert old.pairs(["blank cheque", "blank walrus"])["count"].to_list() == [None, 0]


def test_an_explanation_gives_the_value_of_the_table():
    def note(item, kind):
        return lexdim.explain(item, kind=kind).sections[0].paragraphs[0]

    assert "taken for a name" in note("China", "word")
    for kind, table, item in (
        ("word", lexdim.words, "portable device"),
        ("word", lexdim.words, "Roses"),
        ("pair", lexdim.pairs, "lighter leaves"),
    ):
        assert f", {table(item)['concreteness'][0]:g}, " in note(item, kind)


def test_a_phrase_has_one_estimate_and_no_count():
    phrases = ["portable device", "Purple ideas", "ice cream", "zzkrt spoon"]
    table = lexdim.words(phrases)
    assert table["concreteness"].to_list() == lexdim.pairs(phrases)["phrase_concreteness"].to_list()
    assert table["noun_count"].null_count() == len(phrases)


def test_any_modifier_has_a_subjectivity_and_its_source():
    table = lexdim.words(["marble", "metal", "stolen", "rebuilt", "big", "umbrella", "were"])
    assert table["subjectivity_source"].to_list() == [*["estimated"] * 4, "blended", None, None]
    assert table["subjectivity"].head(2).max() < lexdim.words("lovely")["subjectivity"][0] - 0.2


def test_facts_for_matching():
    table = lexdim.words(["dog", "mice", "old-fashioned", "quickly", "xqzzv"])
    assert table["general_zipf"][0] > table["general_zipf"][1]
    assert table.select("letters", "syllables", "word_class").rows() == [
        (3, 1, "noun"),
        (4, 1, "noun"),
        (12, 3, "adjective"),
        (7, 2, "adverb"),
        (5, None, None),
    ]


NORMS = (
    "Word,Joy.M,Joy.SD\nrise,6,1\nrose,8,1\ncolor,5,1\nred,4,1\nbank,2,1\nbank (river),7,2\n"
    "price,NA,\n"
)


def test_added_norms_are_looked_up_as_ratings_are():
    lexicon = lexdim.load(add_norms={"joy": f"{write('a:b.csv', NORMS)}:Joy.M"})
    words = ["Roses", "colours", "bank", "bank (river)", "price", "dog"]
    assert lexicon.words(words)["joy"].to_list() == [8, 5, 2, 7, None, None]
    assert lexicon.pairs("red roses").select("adjective_joy", "noun_joy").row(0) == (4, 8)
    assert token("Prices rose.", "rose", lexicon)["joy"] == 6
    scores = lexicon.score(["Prices rose at the red bank.", "A dog.", ""])
    assert scores.select("joy", "joy_coverage").rows() == [(4, 0.75), (None, 0), (None, None)]


def test_adding_a_norm_changes_no_other_column():
    lexicon = lexdim.load(add_norms=[f"joy={write('a.csv', NORMS)}:Joy.M", "lancaster"])
    text = "Prices rose, and the red bank sank into a deep gloom."
    with_norms, without = lexicon.analyze(text, workers=2), lexdim.analyze(text)
    tables = [(lexicon.words(text.split()), lexdim.words(text.split()))]
    tables += [(lexicon.pairs("red bank"), lexdim.pairs("red bank"))]
    for name in ("scores", "sentences", "tokens", "pairs", "metaphors"):
        tables.append((getattr(with_norms, name), getattr(without, name)))
    for wider, plain in tables:
        assert wider.width >= plain.width + 7
        assert_frame_equal(wider.select(plain.columns), plain)
    row = lexicon.words("thunder").row(0, named=True)
    assert row["lancaster_auditory"] > 3 > 1 > row["lancaster_gustatory"]


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("a.csv", ["valence=warriner.csv"]),
        ("joy=a.csv", ["joy=a.csv:COLUMN", "Joy.SD"]),
        ("joy=a.csv:Joy", ["no column 'Joy'"]),
        ("joy=absent.csv:Joy.M", ["absent.csv"]),
        ("Opinion=a.csv:Joy.M", ["opinion already"]),
        ("a b=a.csv:Joy.M", ["name"]),
        ("x=lancaster:smell", ["olfactory"]),
    ],
)
def test_a_mistake_in_add_norms_is_named(command, option, words):
    write("a.csv", NORMS)
    assert command("words", "dog", "--add-norms", option).fails_with(*words)


def test_a_stray_last_line_of_norms_is_named(command):
    write("a.txt", "Word\tcount\tlog\ndog\t10\t1\ncat\t100\t2\nseatbelts ____")
    outcome = command("words", "cat", "--add-norms", "often=a.txt:log")
    assert (outcome.table["often"][0], "line 4" in outcome.err) == ("2.0", True)


def test_an_output_does_not_replace_added_norms(command):
    write("a.csv", NORMS)
    outcome = command("words", "dog", "--add-norms", "joy=a.csv:Joy.M", "-o", "a.csv")
    assert outcome.fails_with("also an input")


def test_norms_that_are_not_concreteness_are_refused():
    rated = lexdim.words(min_count=3000).filter(concreteness_source="brysbaert").head(200)
    rated.select("word", rating=pl.col("concreteness").shuffle(1)).write_csv("valence.csv")
    rated.select("word", rating=pl.col("concreteness").round()).write_csv("rough.csv")
    with pytest.raises(LexdimError, match="--add-norms"):
        lexdim.load(norms="valence.csv")
    assert (
        lexdim.load(norms="rough.csv")
        .words(rated["word"])["concreteness"]
        .is_in([1.0, 2, 3, 4, 5])
        .all()
    )
