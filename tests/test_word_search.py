"""`find --word`."""

import pytest
from treebank import write

import lexdim

TEXTS = [
    "My fellow citizens saw the grey clouds. A darker colour came.",
    "I thank my fellow-citizens for their close co-operation.",
    "The gray cat needs full cooperation and a dark room.",
]


def found(word):
    pairs = lexdim.find(TEXTS, word=word)
    return [
        f"{doc} {adjective} {noun}"
        for doc, adjective, noun in pairs["doc", "adjective", "noun"].rows()
    ]


@pytest.mark.parametrize(
    ("words", "pairs"),
    [
        (["grey", "Gray"], ["0 gray cloud", "2 gray cat"]),
        (["colours", "color"], ["0 dark color"]),
        (["darkest", "dark"], ["0 dark color", "2 dark room"]),
        (
            ["fellow", "citizen", "Fellow  Citizens", "fellow-citizen"],
            ["0 fellow citizen", "1 fellow citizen"],
        ),
        (["grey cats", ["gray cat", "absent"]], ["2 gray cat"]),
        (["absent", "dark cat"], []),
    ],
)
def test_any_inflection_or_spelling_finds_the_pairs(words, pairs):
    for word in words:
        assert found(word) == pairs


def test_a_hyphen_is_a_spelling():
    assert found("cooperation") == found("co-operation")
    assert [pair[0] for pair in found("cooperation")] == ["1", "2"]
    row = lexdim.find(TEXTS, word="fellow citizen").row(1, named=True)
    assert TEXTS[1][row["start"] : row["end"]] == "fellow"
    assert TEXTS[1][row["noun_start"] : row["noun_end"]] == "citizens"
    assert row["nonliteral"] is None


def test_the_rows_are_those_of_find(command):
    every = lexdim.find(TEXTS)
    chosen = every.filter((every["adjective"] == "dark") | (every["noun"] == "cat"))
    assert lexdim.find(TEXTS, word=["cat", "dark"], workers=2).equals(chosen)
    write("a.txt", "\n".join(TEXTS))
    table = command("find", "a.txt", "--word", "cat", "--word", "fellow citizen").table
    assert table["line"].to_list() == ["1", "2", "3"]


@pytest.mark.parametrize("word", ["", "a big dog", "dark,gray", "dark, gray", "dark*"])
def test_what_is_no_word_or_pair_is_refused(command, word):
    assert command("find", TEXTS[0], "--word", word).fails_with("--word")
