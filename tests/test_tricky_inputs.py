"""Kinds of input that trip tools of this kind."""

import os
import subprocess
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from treebank import pair_counts, write

import lexdim
from lexdim import LexdimError


def pairs_in(text, **options):
    return lexdim.find(text, **options).select("adjective", "noun").rows()


def spans_in(text):
    places = lexdim.find(text).select("start", "end", "noun_start", "noun_end")
    return [(text[a:b], text[c:d]) for a, b, c, d in places.iter_rows()]


def assert_same_scores(*texts):
    assert lexdim.score(texts).n_unique() == 1


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("The soup isn't tasty.", "The soup is not tasty."),
        ("They weren’t tasty.", "They were not tasty."),
        ("It's tasty.", "It is tasty."),
        ("I'm sure they're tasty.", "I am sure they are tasty."),
    ],
)
def test_contractions(short, full):
    assert_same_scores(short, full)
    assert lexdim.build(write("a.txt", short)).words("tasty")["predicativity"][0] == 1


@pytest.mark.parametrize(
    ("curly", "plain"),
    [
        ("It isn’t a “bright” idea.", 'It isn\'t a "bright" idea.'),
        ("It was a ‘bright’ idea\u00a0then.", "It was a 'bright' idea then."),
        ("\ufeffIt was a _bright_ idea.", "It was a bright idea."),
        ("It was a **bright** idea &amp; it worked.", "It was a bright idea & it worked."),
    ],
)
def test_typography(curly, plain):
    assert_same_scores(curly, plain)
    assert spans_in(curly) == [("bright", "idea")]


def test_ligatures_soft_hyphens_and_loose_accents():
    assert_same_scores(
        "It was a difﬁcult deci\u00adsion at the cafe\u0301.",
        "It was a difficult decision at the café.",
    )
    assert spans_in("We met at a small cafe\u0301 there.") == [("small", "cafe\u0301")]


@pytest.mark.parametrize("case", [str.title, str.upper, str.lower])
def test_capitals(case):
    assert pairs_in(case("dark moods grip small towns")) == [("dark", "mood"), ("small", "town")]
    assert pairs_in(case("great food and friendly service")) == [
        ("great", "food"),
        ("friendly", "service"),
    ]


@pytest.mark.parametrize(
    "text",
    ["We flew to New York.", "She joined the United Nations.", "He crossed the Red Sea by boat."],
)
def test_names_give_no_pair(text):
    assert pairs_in(text) == []


def test_quantifiers_and_ordinals_are_no_adjectives():
    text = "Many people saw several other films on the first day, their own 21st birthday."
    assert lexdim.score(text)["adjectives"][0] == 0


def test_conjuncts_and_compounds():
    assert pairs_in("We had cold and bitter winter nights.") == [
        ("cold", "night"),
        ("bitter", "night"),
    ]


@pytest.mark.parametrize(
    "text", ["an old-fashioned idea", "an old\u2011fashioned idea", "an old-\nfashioned idea"]
)
def test_hyphens(text):
    lexicon = lexdim.build(write("a.txt", text))
    assert pair_counts(lexicon) == {("old-fashioned", "idea"): 1}
    assert lexicon.words()["left_tendency"].count() == 0


@pytest.mark.parametrize(
    "symbol",
    [
        "😀",
        "👨‍👩‍👧",
        "❤️",
        "https://example.org/a-b?c=d.E",
        "www.example.org",
        "me@example.org",
        "<br />",
        '<a href="x.html">',
        "</b>",
    ],
)
def test_symbols(symbol):
    for place in range(7):
        words = "We found a lovely old café".split()
        text = " ".join([*words[:place], symbol, *words[place:], "there."])
        assert spans_in(text) == [("lovely", "café"), ("old", "café")]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_wrapped_lines(newline):
    text = (
        "It was a long evening, and the tired traveller knocked at the heavy door of an old inn. "
        * 9
    )
    wrapped = newline.join(textwrap.wrap(text, 70))
    assert f"heavy{newline}door" in wrapped
    assert pairs_in(wrapped) == pairs_in(text)
    assert ("red", "door") not in pairs_in(
        f"She painted it a deep red{newline} {newline}door after door closed."
    )


def test_empty_cells():
    table = lexdim.score(["a red door", "", "   ", None, float("nan"), "?!"])
    assert table["words"].to_list() == [3, 0, 0, 0, 0, 0]
    assert table["concreteness"][0] > 4
    assert set(
        table[1:]
        .select("concreteness", "coverage", "subjectivity", "subjective_density", "nonliteral")
        .rows()
    ) == {(None,) * 5}
    assert lexdim.words(["", None, float("nan")]).drop("word").count().sum_horizontal()[0] == 0
    assert lexdim.pairs(["", None, ("red", None)])["nonliteral"].to_list() == [None] * 3
    assert [len(call([])) for call in (lexdim.words, lexdim.pairs, lexdim.score, lexdim.find)] == [
        0
    ] * 4
    assert lexdim.find([]).schema == lexdim.find("a red door").schema


def test_words_that_look_like_values(command):
    words = ["null", "nan", "none", "true", "NA"]
    assert lexdim.words("null")["concreteness"][0] == 1.79
    write("list.csv", "word\n" + "\n".join(words))
    write(
        "norms.csv", "word,rating\n" + "".join(f"{word},{n}\n" for n, word in enumerate(words, 1))
    )
    table = command("words", "list.csv", "--norms", "norms.csv").table
    assert table.select("word", "concreteness").rows() == [
        (word, f"{n}.0") for n, word in enumerate(words, 1)
    ]


@pytest.mark.parametrize(
    ("british", "american"),
    [
        ("a colourful harbour", "a colorful harbor"),
        ("The sceptical neighbours organised it.", "The skeptical neighbors organized it."),
        ("a rose-coloured theatre", "a rose-colored theater"),
    ],
)
def test_spelling(british, american):
    assert_same_scores(british, american)
    assert pairs_in(british) == pairs_in(american)


def test_not_everything_is_respelled_and_a_published_rating_is_kept():
    lemmas = lexdim.score("Four of us advised your tour for an hour.", per_token=True)["lemma"]
    assert {"four", "advise", "your", "tour", "hour"} <= set(lemmas)
    grey, gray = lexdim.words(["grey", "gray"]).to_dicts()
    assert grey["concreteness"] != gray["concreteness"]
    assert grey["adjective_count"] == gray["adjective_count"]


def test_inflection():
    text = "Small mice and happy children brought dirty glasses, sharp knives and good news."
    assert [noun for _, noun in pairs_in(text)] == ["mouse", "child", "glass", "knife", "news"]
    rated = dict(
        lexdim.words(["glasses", "glass", "umbrellas", "umbrella"])
        .select("word", "concreteness")
        .rows()
    )
    assert rated["glasses"] != rated["glass"]
    assert rated["umbrellas"] == rated["umbrella"]
    assert lexdim.find("He wore dirty glasses.")["concreteness"][0] == rated["glasses"]


def one_word_sentences(*words):
    return "".join(f"1\t{word}\t{word}\tADJ\tJJ\t_\t0\troot\t_\t_\n\n" for word in words)


def test_degree():
    words = [
        "hot",
        "hot",
        "hot",
        "hotter",
        "hottest",
        "clever",
        "bitter",
        "modest",
        "honest",
        "worst",
        "bad",
        "inner",
    ]
    table = lexdim.build(write("a.conllu", one_word_sentences(*words))).words()
    expected = {"hot": 0.4, "bad": 0.5} | dict.fromkeys(
        ["clever", "bitter", "modest", "honest", "inner"], 0
    )
    assert dict(table.select("word", "comparability").rows()) == expected


@pytest.mark.parametrize("sentence", ["She opened the red door. ", "she opened the red door and "])
def test_length(sentence):
    repeats = 3_000_000 // len(sentence)
    text = sentence * repeats
    assert lexdim.score(text)["pairs"][0] == repeats
    assert lexdim.find(text)["start"].to_list() == [
        sentence.index("red") + n * len(sentence) for n in range(repeats)
    ]
    assert pair_counts(lexdim.build(write("a.txt", text), workers=1)) == {("red", "door"): repeats}


@pytest.mark.parametrize("unit", ["a", " ", "<", "a-", "@the.", "&", "\n", "www."])
def test_a_million_of_one_thing(unit):
    assert pairs_in(unit * 1_000_000 + "\n\nShe opened the red door.") == [("red", "door")]


def test_a_million_words_that_are_not_english_are_counted_and_get_no_scores():
    row = lexdim.score("#a." * 1_000_000 + "\n\nShe opened the red door.").row(0, named=True)
    assert (row["words"], row["pairs"]) == (1_000_005, None)


def test_other_languages():
    foreign = [
        "Das ist ein sehr schönes Haus, und die Kinder spielen im Garten.",
        "这是一个非常好的产品，我很喜欢。",
        "Le service était excellent et la chambre très propre.",
        "La comida es muy buena y el hotel está cerca de la playa.",
        "Это очень хороший отель.",
        "Sehr gut",
    ]
    english = [
        "Great!",
        "a red door",
        "Excellent restaurant",
        "No fun.",
        "Die hard fans love it",
        "We had crème brûlée in München.",
        "Bad",
    ]
    table = lexdim.score(foreign + english)
    assert table["concreteness"].is_null().to_list() == [True] * len(foreign) + [False] * len(
        english
    )
    assert table[: len(foreign)].drop("words").count().sum_horizontal()[0] == 0
    assert lexdim.find(foreign).is_empty()


@pytest.mark.parametrize("word", ["xqzzv", "asdfgh", "zzkrtly", "qqq-zzz", "😀"])
def test_unknown_words(word):
    assert set(lexdim.words(word).drop("word", "letters").row(0)) == {None}
    assert (
        lexdim.pairs((word, "door"))
        .select("count", "nonliteral", "modification", "subjectivity")
        .row(0)
        == (None,) * 4
    )


def test_conllu_ranges_empty_nodes_and_short_rows():
    rows = [
        "1-2 It's _ _ _ _ _ _ _ _",
        "1 It it PRON PRP _ 3 nsubj _ _",
        "2 's be AUX VBZ _ 3 cop _ _",
        "3 hot hot ADJ JJ _ 0 root _ _",
        "3.1 hot hot ADJ JJ _ _ _ _ _",
    ]
    text = "\n".join(rows).replace(" ", "\t") + "\n\n"
    assert lexdim.build(write("a.conllu", text)).words("hot").select(
        "adjective_count", "predicativity"
    ).row(0) == (1, 1)
    for bad in (
        "1\tcold\tcold\tADJ\tJJ\t_\t0\troot\t_",
        "1\tcold\tcold\tADJ\tJJ\t_\t5\troot\t_\t_",
        "x\tcold\tcold\tADJ\tJJ\t_\t0\troot\t_\t_",
    ):
        with pytest.raises(LexdimError, match=r"a.conllu, line 7"):
            lexdim.build(write("a.conllu", text + bad))


def test_encodings(command):
    text = "id,text\n1,It isn’t a small café.\n"
    clean = command("score", write("a.csv", text)).out
    assert "café" in clean
    assert command("score", write("a.csv", text.encode("utf-8-sig"))).out == clean
    for encoding, line in (("cp1252", "line 2"), ("utf-16", "line 1")):
        write("a.csv", text.encode(encoding))
        assert command("score", "a.csv").fails_with("a.csv", line, "--encoding")
        assert command("score", "a.csv", "--encoding", encoding).out == clean
        write("a.txt", text.encode(encoding))
        assert command("build", "a.txt", "-o", "mine").fails_with("a.txt", line, "--encoding")
        assert pair_counts(lexdim.build("a.txt", encoding=encoding)) == {("small", "cafe"): 1}


def run_python(*arguments, **variables):
    done = subprocess.run(
        [sys.executable, *arguments], capture_output=True, env=os.environ | variables, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def test_the_c_locale(command):
    write("a.csv", "id,text\n1,It isn’t a small café.\n")
    for argument in ("a.csv", "It isn’t a small café."):
        assert (
            run_python(
                "-m",
                "lexdim",
                "score",
                argument,
                LC_ALL="C",
                PYTHONUTF8="0",
                PYTHONCOERCECLOCALE="0",
            )
            == command("score", argument).out
        )


def test_own_norms():
    assert lexdim.load(norms=write("a.tsv", "dog\t4.5\n\nidea\t1.5\n")).words(["dogs", "idea"])[
        "concreteness"
    ].to_list() == [4.5, 1.5]
    for row, cause in (
        ("cat 4", "has no"),
        ("cat\t35", "outside 1 to 5"),
        ("cat\thigh", "not a number"),
        ("dog\t2", "another rating"),
    ):
        with pytest.raises(LexdimError, match=f"a.tsv, line 4: .*{cause}"):
            lexdim.load(norms=write("a.tsv", f"dog\t4.5\n\nidea\t1.5\n{row}\n"))


def test_workers_from_a_script_without_a_main_guard():
    script = """
import multiprocessing, lexdim
multiprocessing.set_start_method("spawn")
print("started")
texts = [f"Room {n} was a {word} place." for n in range(50) for word in ("lovely", "dark")]
for call in (lexdim.score, lexdim.find):
    assert call(texts, workers=2).equals(call(texts))
mine = [lexdim.build(["a.txt", "b.txt"], group_by="file", workers=n) for n in (1, 2)]
assert mine[0].pairs().equals(mine[1].pairs())
assert mine[0].score(texts, workers=2).equals(mine[0].score(texts))
"""
    write("a.txt", "A red door.")
    write("b.txt", "A lovely old door.")
    assert run_python(write("script.py", script)) == "started\n"


def test_offline_and_without_a_home():
    script = """
import sys
def refuse(event, details):
    writes = event == "open" and isinstance(details[1], str) and set(details[1]) & set("wax+")
    assert not event.startswith("socket.connect") and not writes, (event, details)
sys.dont_write_bytecode = True
sys.addaudithook(refuse)
import lexdim
print(lexdim.score("A lovely day.")["adjectives"][0], lexdim.pairs("black mood")["count"].dtype)
"""
    assert run_python("-c", script, HOME="/dev/null/nowhere") == "1 Int64\n"


PIECES = st.sampled_from(
    [
        "a red door",
        " ",
        ".",
        "\n",
        "\n\n",
        "-",
        "'s",
        "n't",
        "<br />",
        "&amp;",
        "é",
        "\u0301",
        "😀",
        "\ud83d",
        "\0",
        "Mr.",
        "“",
        "好",
        "very",
        "www.a.b",
        "1.5",
    ]
)


@given(st.lists(st.lists(PIECES | st.text(max_size=3), max_size=15).map("".join), max_size=6))
def test_any_text_is_scored_alike_alone_and_among_others(texts):
    together = lexdim.score(texts)
    for row, text in enumerate(texts):
        assert_frame_equal(lexdim.score(text), together[row], check_exact=True)
    for doc, start, end in lexdim.find(texts).select("doc", "start", "end").iter_rows():
        assert 0 <= start < end <= len(texts[doc])
