"""One treebank in every format, and each format's traps."""

import polars as pl
import pytest
import treebank as tb
from treebank import TAGS, pair_counts, tables_of, treebank, write

import lexdim
from lexdim import LexdimError

SENTENCES = treebank()
TAGGED = {
    "bnc.xml": tb.bnc(SENTENCES),
    "cwb.vrt": tb.vertical(SENTENCES),
    "sketch.vert": tb.vertical(
        SENTENCES, lambda w: (w.form, w.form.lower(), w.lemma + "-n", TAGS[w.tag][2])
    ),
    "ud.tsv": tb.vertical(SENTENCES, lambda w: (w.form, TAGS[w.tag][0])),
    "coca.txt": tb.coca(SENTENCES),
    "coca-five-columns.txt": tb.coca(SENTENCES, "4000161\t27653\t"),
    "penn.txt": tb.tagged(SENTENCES, "_", 1),
    "claws.txt": tb.tagged(SENTENCES, "_", 3),
    "brown.txt": tb.tagged(SENTENCES, "/", 4),
}


@pytest.mark.parametrize("name", TAGGED)
def test_tagged_formats_give_the_counts_of_the_parse(name, tiny_blocks):
    expected = tables_of(lexdim.build(write("a.conllu", tb.conllu(SENTENCES)), workers=1))
    assert tables_of(lexdim.build(write(name, TAGGED[name]), workers=1)) == expected


def test_tables_give_the_counts_of_their_text():
    expected = tables_of(lexdim.build(write("a.txt", tb.prose(SENTENCES, "\n\n"))))
    table = tb.table(SENTENCES)
    table.write_csv("a.csv")
    table.write_csv("a.tsv", separator="\t")
    table.write_parquet("a.parquet")
    table.write_excel("a.xlsx")
    write("a.jsonl.gz", tb.json_lines(SENTENCES))
    for name in ("a.csv", "a.tsv", "a.parquet", "a.xlsx", "a.jsonl.gz"):
        assert tables_of(lexdim.build(name)) == expected, name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("page.xml", "<TEI><p>A red door.</p></TEI>"),
        ("data.json", '[{"text": "A red door."}]'),
        ("numbers.txt", "1\t2\t3\n4\t5\t6\n"),
        ("columns.txt", "the\tQQ\nred\tZX\ndoor\tYW\n"),
        ("odd-tags.txt", "The/QQ red/ZX door/WV opened/KJ ./ZZZ\n"),
        ("paper.pdf", "%PDF-1.7\nA red door"),
        ("empty.txt", ""),
    ],
)
def test_an_unclear_file_is_refused_by_name(name, content):
    with pytest.raises(LexdimError, match=name):
        lexdim.build(write(name, content))


def test_format_overrides_recognition():
    write("page.xml", "<p>They painted a red door.</p>")
    assert pair_counts(lexdim.build("page.xml", format="text")) == {("red", "door"): 1}
    with pytest.raises(LexdimError, match="does not look like bnc"):
        lexdim.build("page.xml", format="bnc")
    write("odd.txt", "x\tDT\tthe\nx\tJJ\tred\nx\tNN\tdoor\n")
    assert pair_counts(lexdim.build("odd.txt", fields="-,tag,word")) == {("red", "door"): 1}


def test_bnc_goes_by_the_first_c5_tag_and_sees_nested_words():
    write(
        "a.xml",
        '<bncDoc><stext><u><s n="1"><w c5="DT0" hw="half" pos="ADJ">half </w><mw c5="AV0"><w '
        'c5="PRF" hw="of" pos="PREP">of </w></mw><w c5="AJ0-NN1" hw="cold" pos="ADJ">cold  '
        '</w><w c5="NN1-AJ0" hw="salt" pos="SUBST">salt </w><c c5="PUN">&amp; </c><w c5="AJ0" '
        'hw="warm" pos="ADJ">warm </w></s><s n="2"><w c5="NN2" hw="hand" '
        'pos="SUBST">hands</w></s></u></stext></bncDoc>',
    )
    lexicon = lexdim.build("a.xml")
    assert pair_counts(lexicon) == {("cold", "salt"): 1}
    assert lexicon.words(["half", "salt", "warm"])["adjective_count"].to_list() == [0, 0, 1]


def test_coca_has_no_pair_across_a_gap_or_a_text():
    rows = [
        "##1\t\t",
        "a\ta\tat1",
        "red\tred\tjj_nn1",
        *["@\t@\tii"] * 10,
        "door\tdoor\tnn1",
        "q!\t\t",
        "big\tbig\tJJ@ ",
        "\0dog\tdog\tnn1",
        "old\told\tjj",
        "@@2\t\t",
        "cat\tcat\tnn1",
    ]
    assert pair_counts(lexdim.build(write("wlp.txt", "\r\n".join(rows)))) == {("big", "dog"): 1}


def test_penn_chunks_and_brown_contractions():
    write(
        "wsj.pos", "======\n[ a/DT red/JJ\nsports\\/racing/NN car/NN ]\nstopped/VBD ./.\n======\n"
    )
    assert pair_counts(lexdim.build("wsj.pos")) == {("red", "car"): 1}
    write(
        "ca01",
        "\tIt's/pps+bez sweet/jj ./.\nThe/at old/jj man's/nn$ Grand/jj-tl Jury/nn-tl isn't/bez* "
        "fair/jj ./.\n",
    )
    lexicon = lexdim.build("ca01")
    assert pair_counts(lexicon) == {("old", "man"): 1}
    assert lexicon.words(["sweet", "fair"])["predicativity"].to_list() == [1, 1]


def test_split_hyphenated_words_are_joined():
    rows = [
        "1 an a DET DT _ 5 det _ _",
        "2 old old ADJ JJ _ 4 amod _ SpaceAfter=No",
        "3 - - PUNCT HYPH _ 2 punct _ SpaceAfter=No",
        "4 fashioned fashion VERB VBN _ 5 amod _ _",
        "5 idea idea NOUN NN _ 0 root _ _",
    ]
    write("a.conllu", "\n".join(rows).replace(" ", "\t"))
    write("a.txt", "an_DT old_JJ -_HYPH fashioned_VBN idea_NN")
    for name in ("a.conllu", "a.txt"):
        assert pair_counts(lexdim.build(name)) == {("old-fashioned", "idea"): 1}


def test_groups_by_folder_field_and_years(tiny_blocks):
    parts = {"1921": treebank(30, 1), "1987": treebank(30, 2)}
    for year, sentences in parts.items():
        write(f"folders/{year}/a.conllu", tb.conllu(sentences))
        write(f"bnc/{year}.xml", tb.bnc(sentences, f'<creation date="{year}"/>'))
    write(
        "a.conllu",
        "".join(
            f"# newdoc\n# meta::year = {year}-05-01\n{tb.conllu(s)}" for year, s in parts.items()
        ),
    )
    write(
        "a.vrt", "".join(tb.vertical(s, attributes=f'year="{year}"') for year, s in parts.items())
    )
    for path, group_by in (
        ("folders", "folder"),
        ("bnc", "year"),
        ("a.conllu", "year"),
        ("a.vrt", None),
    ):
        lexicon = lexdim.build(path, group_by=group_by, years=50, workers=1)
        assert lexicon.groups == ["1900-1949", "1950-1999"]
        assert pair_counts(lexicon.group("1950-1999")) == tb.naive_counts(parts["1987"])[1]
        assert pair_counts(lexicon) == tb.naive_counts(parts["1921"] + parts["1987"])[1]


def test_groups_by_a_tables_column():
    pl.DataFrame(
        {
            "Stars": [5, 1, None],
            "text": ["What a lovely room.", "What a dirty room.", "It is a big room."],
        }
    ).write_csv("a.csv")
    lexicon = lexdim.build("a.csv", group_by="stars")
    assert lexicon.groups == ["1", "5"]
    assert pair_counts(lexicon.group("1")) == {("dirty", "room"): 1}
    assert pair_counts(lexicon).total() == 3
    with pytest.raises(LexdimError, match="Its groups are 1, 5"):
        lexicon.group("3")
    with pytest.raises(LexdimError, match="to group by"):
        lexdim.build(write("a.txt", "A red door."), group_by="genre")
