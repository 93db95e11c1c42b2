"""One treebank in every format, and each format's traps."""

import shutil
import zipfile
from pathlib import Path

import polars as pl
import pytest
import treebank as tb
from treebank import TAGS, pair_counts, tables_of, treebank, write

import lexdim
from lexdim import LexdimError, LexdimWarning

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
    "coca-header.txt": "textID\tID(seq)\tword\tlemma\tPoS\r\n" + tb.coca(SENTENCES, "40\t27\t"),
    "header.tsv": tb.token_table(SENTENCES).write_csv(separator="\t"),
    "no-header.tsv": tb.token_table(SENTENCES).write_csv(separator="\t", include_header=False),
    "quoted.tsv": tb.token_table(SENTENCES).write_csv(separator="\t", quote_style="non_numeric"),
    "spacyr.csv": tb.token_table(SENTENCES).write_csv(quote_style="non_numeric"),
    "pandas.csv": tb.token_table(SENTENCES).write_csv(separator=";"),
    "bnc2014.xml": tb.bnc2014(SENTENCES),
    "no-relations.conllu": tb.conllu(SENTENCES, relation="_"),
    "half-parsed.conllu": tb.conllu(SENTENCES[:70], relation="dep") + tb.conllu(SENTENCES[70:]),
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


INPUTS = Path(__file__).parent / "inputs" / "corpora"


@pytest.mark.parametrize(
    ("name", "pairs"),
    [
        ("bnc-empty-elements.xml", {("old", "death"): 1}),
        ("dummy-heads.conllu", {("old", "house"): 1}),
        ("header-and-ids.tsv", {("old", "house"): 6}),
        ("possessive-tags.vert", {("old", "man"): 1}),
        ("bnc2014.xml", {("old", "house"): 1}),
    ],
)
def test_corpora_as_they_come(name, pairs):
    assert pair_counts(lexdim.build(INPUTS / name)) == pairs


def test_a_lemma_that_the_tagger_left_open_is_lexdims_own():
    found = dict(pair_counts(lexdim.build(INPUTS / "alternative-lemmas.txt")).keys())
    assert found["old"] in ("base", "basis") and found["sharp"] in ("ax", "axe", "axis")
    rows = "1 old |old| ADJ _ _ 2 amod _ _\n2 mice mice|mouse NOUN _ _ 0 root _ _\n"
    assert pair_counts(lexdim.build(write("a.conllu", rows.replace(" ", "\t")))) == {
        ("old", "mouse"): 1
    }


@pytest.mark.parametrize(
    "text",
    [
        "the_DT old_JJ men's_NNSZ hands_NNS in_IN Smith's_NPZ 1990's_CDZ house_NN ._.",
        "the\tat\nold\tjj\nman's\tnn$\nhands\tnns\nwere\tbed\n.\t.\n",
    ],
)
def test_a_possessive_ends_its_noun_phrase(text):
    assert pair_counts(lexdim.build(write("a.txt", text))) == {("old", "man"): 1}


def test_a_token_table_under_a_title_or_with_odd_line_endings():
    table = (INPUTS / "header-and-ids.tsv").read_text()
    with pytest.warns(LexdimWarning, match="skipped 2 lines above"):
        lexicon = lexdim.build(write("a.tsv", f"My corpus\t\t\t\t\t\n\n{table}"), workers=1)
    assert tables_of(lexicon) == tables_of(lexdim.build(INPUTS / "header-and-ids.tsv"))
    with pytest.raises(LexdimError, match="CR alone"):
        lexdim.build(write("b.tsv", table.replace("\n", "\r")))


def test_a_token_table_is_grouped_by_its_columns():
    assert len(lexdim.build(INPUTS / "header-and-ids.tsv", group_by="doc_id").groups) == 6


def test_what_comes_with_an_annotated_corpus_is_named_and_left_out():
    shutil.copytree(INPUTS / "coca", "coca")
    write("coca/sources.txt", "textID\t#words\tyear\ttitle\n4000241\t6\t1990\tThe old red house\n")
    with zipfile.ZipFile("coca.zip", "w") as archive:
        for path in Path("coca").iterdir():
            archive.write(path, f"coca-{path.name}")
    for corpus in ("coca", "coca.zip"):
        with pytest.warns(LexdimWarning, match=r"Left out .*lexicon.txt, .*sources.txt"):
            lexicon = lexdim.build(corpus, output="mine")
        assert (lexicon.evidence.size, pair_counts(lexicon)) == (6, {("old", "house"): 1})
        assert len(lexdim.load("mine").evidence.manifest.left_out) == 2

    expected = tables_of(lexdim.build(write("brown/ca01", tb.tagged(SENTENCES, "/", 4))))
    write("brown/CONTENTS", "A standard corpus of edited American English")
    write("brown/cats.txt", "ca01 news\nca02 news\n")
    write("ud/train.conllu", tb.conllu(SENTENCES))
    write("ud/train.txt", tb.prose(SENTENCES))
    write("ud/stats.xml", "<treebank><size>150</size></treebank>")
    for corpus, names in (("brown", "CONTENTS, .*cats.txt"), ("ud", "stats.xml, .*train.txt")):
        with pytest.warns(LexdimWarning, match=names):
            assert tables_of(lexdim.build(corpus, workers=1)) == expected


@pytest.mark.filterwarnings("error")
def test_every_file_of_prose_is_counted_whatever_its_name_or_tabs():
    texts = {
        "index.html": "<html><script>var big = dog;</script><p>We saw a red door.</p></html>",
        "totalcounts-essay.txt": "We saw a red door.",
        "sources.txt": "We saw a red door.",
        "tabs.txt": "Lincoln\t1861\tWe saw a red door.",
        "short-cells.txt": "1861\ta red door\t.",
    }
    for name, text in texts.items():
        write(f"speeches/{name}", text)
    assert pair_counts(lexdim.build("speeches")) == {("red", "door"): len(texts)}
    assert pair_counts(lexdim.build("speeches/tabs.txt")) == {("red", "door"): 1}


def test_an_odd_file_is_named_but_text_in_another_encoding_is_not_lost():
    for name in ("a.txt", "a.txt.gz", "b.txt"):
        write(f"speeches/{name}", "We saw a red door.")
    write("speeches/list.xml", "<list><item>A red door</item></list>")
    with pytest.warns(LexdimWarning) as notices:
        assert pair_counts(lexdim.build("speeches")) == {("red", "door"): 2}
    assert all(name in str([n.message for n in notices]) for name in ("list.xml", "a.txt.gz"))
    write("speeches/c.txt", "We saw a red door.".encode("utf-16"))
    with pytest.raises(LexdimError, match=r"c.txt.*--encoding"):
        lexdim.build("speeches")


def test_build_reads_documents_as_find_does():
    write("d/a.html", "<html><style>big dog</style><p>A cold night.</p><p>A red door.</p></html>")
    write("d/b.rtf", r"{\rtf1\ansi{\fonttbl{\f0 Big Font;}} It was a \b cold\b0  night.\par}")
    write("d/c.srt", "1\n00:00:01,000 --> 00:00:02,000\nWhat a <i>red</i> door.\n")
    write(
        "d/e.txt",
        "The Project Gutenberg eBook of Doors\nIt is an electronic work.\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK DOORS ***\nWe saw a red door.\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK DOORS ***\nIt is an electronic work.\n",
    )
    write("d/f.json", '[{"id": 1, "text": "We had a cold night."}]')
    lexicon = lexdim.build("d", workers=1)
    assert pair_counts(lexicon) == {("red", "door"): 3, ("cold", "night"): 3}
    assert len(lexdim.find(Path("d"))) == 6
    assert lexicon.evidence.size == lexdim.score(Path("d"))["words"].sum()


def test_an_option_without_effect_is_named():
    with pytest.warns(LexdimWarning, match="--sheet, --unit has no effect"):
        lexdim.build(INPUTS / "bnc2014.xml", sheet="Texts", unit="line")


def test_a_packed_line_without_end_is_refused(monkeypatch):
    monkeypatch.setattr("lexdim.corpus.blocks.LONGEST_RECORD", 1000)
    monkeypatch.setattr("lexdim.corpus.blocks.LONGEST_PACKED_LINE", 100_000)
    with pytest.raises(LexdimError, match="a line of over"):
        lexdim.build(write("a.txt.gz", "a red door " * 50_000), unit="line", workers=1)


def test_a_year_in_a_files_name_gives_its_group():
    write("speeches/1901-first.txt", "A red door.")
    write("speeches/talk_20200115.txt", "A big dog.")
    assert lexdim.build("speeches", years=50).groups == ["1900-1949", "2000-2049"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.conllu", "# newdoc\n" + tb.conllu(SENTENCES)),
        ("a.vrt", tb.vertical(SENTENCES)),
        ("a.csv", "text\nWe saw a red door.\n"),
    ],
    ids=["conllu", "vertical", "csv"],
)
def test_a_format_with_fields_but_no_year_takes_that_of_its_file(name, text):
    assert lexdim.build(write(f"1987-{name}", text), group_by="year").groups == ["1987"]
