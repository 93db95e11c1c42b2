"""A document gives its prose alone, however it is saved and packed."""

import gzip
import textwrap
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_documents import docx, epub, pdf, run, zipped

from lexdim.base.errors import LexdimError, LexdimWarning
from lexdim.io.files import one_source

FIRST, SECOND = "A red car drove by.", "It was a dark mood."
PROSE = f"{FIRST}\n\n{SECOND}\n"
SAVED = {
    "docx": docx(f"<w:p>{run(FIRST)}</w:p><w:p/><w:p>{run(SECOND)}</w:p>"),
    "pdf": pdf([[(72, 700, 10, FIRST), (72, 670, 10, SECOND)]]),
    "epub": epub([f"<p>{FIRST}</p>", f"<p>{SECOND}</p>"]),
    "html": b"<!doctype html><html><head><title>Old news</title><style>p{font: bold serif}</style>"
    b"<script>var big = new Array()</script></head><body><nav>Main menu</nav>"
    b"<p>A <b>r</b>ed\n  car drove by.<p hidden>Secret words<p>It was a&nbsp;dark mood.",
    "rtf": rb"{\rtf1\ansi\ansicpg1252{\fonttbl\f0\fswiss\fcharset0 Helvetica;}"
    rb"{\colortbl;\red255\green255\blue255;}\pard\f0\fs24 A red car drove by.\par "
    rb"It was a {\i dark} mood.}",
    "srt": b"1\r\n00:00:01,000 --> 00:00:02,000\r\nA red\r\n\r\n"
    b"2\r\n00:00:02,000 --> 00:00:03,000\r\n{\\an8}car\r\ndrove by.\r\n\r\n"
    b"3\r\n00:00:03,000 --> 00:00:04,000\r\n<i>It was a dark mood.</i>",
    "vtt": b"WEBVTT\nKind: captions\n\nSTYLE\n::cue {color: red}\n\nintro\n"
    b"00:01.000 --> 00:02.000 align:start\n<v Ann>A red\n\nNOTE a long comment\n\nsecond-cue\n"
    b"00:02.000 --> 00:03.000\n<v Ann>car drove by.\n\n"
    b"00:03.000 --> 00:04.000\n<v Bo>It was a dark mood.\n",
}


def prose(name, content, encoding="utf-8"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return one_source(name).read_text(encoding)


def paragraphs(name, content):
    return prose(name, content).strip().split("\n\n")


@pytest.mark.parametrize("kind", SAVED)
def test_a_document_gives_its_prose_however_it_is_packed_or_named(kind):
    data = SAVED[kind]
    packed = {
        f"a.{kind.upper()}": data,
        f"a.{kind}.gz": gzip.compress(data),
        "a.zip": zipped({f"in/a.{kind}": data}),
        "no-ending": data,
        "a.doc": data,
    }
    for name, content in packed.items():
        assert prose(name, content) == PROSE, name
        assert one_source(name).is_document


@pytest.mark.parametrize("kind", SAVED)
def test_the_command_finds_the_plain_texts_pairs(command, kind):
    Path(f"a.{kind}").write_bytes(SAVED[kind])
    for unit in ("paragraph", "line"):
        assert command("score", f"a.{kind}", "--unit", unit).table["text"].to_list() == [
            FIRST,
            SECOND,
        ]
    found = command("find", f"a.{kind}").table
    assert found.select("adjective", "noun").rows() == [("red", "car"), ("dark", "mood")]


@pytest.mark.parametrize("kind", ["docx", "pdf", "epub", "rtf"])
def test_a_document_that_is_cut_short_is_refused(kind):
    with pytest.raises(LexdimError, match=rf"a\.{kind} is damaged"):
        prose(f"a.{kind}", SAVED[kind][: len(SAVED[kind]) // 2])


@pytest.mark.filterwarnings("ignore::lexdim.base.errors.LexdimWarning")
@pytest.mark.parametrize("kind", SAVED)
@given(place=st.floats(0, 1, exclude_max=True), byte=st.integers(0, 255))
def test_a_changed_byte_gives_text_or_a_clear_error(kind, place, byte):
    data = bytearray(SAVED[kind])
    data[int(place * len(data))] = byte
    try:
        assert "\0" not in prose(f"a.{kind}", bytes(data))
    except LexdimError as error:
        assert str(error).startswith(f"a.{kind}")


def test_word_accepts_changes_parts_cells_and_puts_notes_last():
    changed = (
        f"{run('A ')}<w:del><w:r><w:delText>blue</w:delText></w:r></w:del>"
        f"<w:ins>{run('red')}</w:ins><w:moveFrom>{run(' old')}</w:moveFrom>"
        '<w:r><w:footnoteReference w:id="2"/></w:r>'
        f'<w:fldSimple w:instr="REF a">{run(" car")}</w:fldSimple><w:moveTo>{run(".")}</w:moveTo>'
        f'<w:r><w:br w:type="page"/></w:r>{run("Next &lt;page&gt;")}'
    )
    cells = "".join(f"<w:tc><w:p>{run(text)}</w:p></w:tc>" for text in ("Quiet", "Rooms"))
    body = f"<w:p>{changed}</w:p><w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    assert paragraphs("a.docx", docx(body, "A small note.")) == [
        "A red car.\nNext <page>",
        "Quiet",
        "Rooms",
        "A small note.",
    ]


def test_rtf_is_read_as_word_is():
    text = (
        r"{\rtf1\ansi{\header Running head}A {\deleted blue}red{\footnote\pard A {\b small} note.} "
        r"caf\'e9 \u-10179?\u-8704? \{x\} C:\\par{\pict " + "0f" * 99 + "}.\\\n"
        r'See {\field{\*\fldinst{HYPERLINK "http://a.example"}}{\fldrslt this page}}.\par '
        r"\trowd Quiet\cell Rooms\cell\row}"
    )
    assert paragraphs("a.rtf", text) == [
        r"A red café 😀 {x} C:\par.",
        "See this page.",
        "Quiet",
        "Rooms",
        "A small note.",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac-roman"])
def test_rtf_with_unescaped_letters(encoding):
    saved = r"{\rtf1\ansi It’s a café.}".encode(encoding)
    assert prose("a.rtf", saved, encoding) == "It’s a café.\n"


def test_rtf_loses_its_binary_pictures_alone():
    saved = b"{\\rtf1 A red{\\pict\\bin4 \xff}\x00{} car in C:\\\\bin2 here.}"
    assert prose("a.rtf", saved) == "A red car in C:\\bin2 here.\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), r"old \.doc .* as \.docx"),
        ("a.pdf", pdf(["0 0 99 99 re f"]), "no text.*OCR"),
        ("a.pdf", pdf([[(72, 700, 10, FIRST)]], encrypted=True), "is encrypted"),
        ("a.srt", b"Only prose.", "no timed cues"),
        ("a.html", b"<p>\n\ncaf\xe9", "line 3.*--encoding"),
        ("a.rtf", b"{\\rtf1\ncaf\xe9}", "line 2.*--encoding"),
        ("a.html", b"<div>" * 30_000, "inside one another"),
        (
            "a.epub",
            epub(
                ["x"],
                {
                    "META-INF/encryption.xml": '<e><CipherReference URI="book/text/part%201.xhtml"'
                    "/></e>"
                },
            ),
            "DRM",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(name, content, cause):
    with pytest.raises(LexdimError, match=cause):
        prose(name, content)


@pytest.mark.parametrize("kind", ["docx", "epub"])
def test_a_document_may_not_unpack_past_the_limit(monkeypatch, kind):
    monkeypatch.setattr("lexdim.io.documents.document.MOST_MARKUP", 50_000)
    data = docx(run("a" * 60_000)) if kind == "docx" else epub(["a" * 20_000] * 3)
    with pytest.raises(LexdimError, match="over 50,000 bytes"):
        prose(f"a.{kind}", data)


@pytest.mark.parametrize("times", [1, 2])
def test_a_pdf_may_not_unpack_past_the_limit_but_for_its_pictures(monkeypatch, times):
    def with_stream(kind):
        packed = b" " * 60_000
        for _ in range(times):
            packed = zlib.compress(packed)
        entries = b"%s/Length %d/Filter[%s]" % (kind, len(packed), b"/FlateDecode" * times)
        return SAVED["pdf"] + b"9 0 obj\n<<%s>>stream\n%s\nendstream\nendobj\n" % (entries, packed)

    monkeypatch.setattr("lexdim.io.documents.pdf.MOST_MARKUP", 50_000)
    assert prose("a.pdf", with_stream(b"/Subtype/Image")) == PROSE
    with pytest.raises(LexdimError, match="over 50,000 bytes"):
        prose("a.pdf", with_stream(b""))


@pytest.mark.parametrize(
    ("head", "saved_as", "option"),
    [
        ('<meta charset="windows-1252">', "cp1252", "utf-8"),
        (
            "<META http-equiv=Content-Type content='text/html; charset=ISO-8859-1'>",
            "cp1252",
            "utf-8",
        ),
        ('<?xml version="1.0" encoding="macintosh"?>', "mac-roman", "utf-8"),
        ('<meta charset="utf-8">', "utf-8", "cp1252"),
        ('<meta charset="utf-8">', "utf-16", "utf-8"),
        ('<meta charset="utf-8">', "cp1252", "cp1252"),
        ("", "cp1252", "cp1252"),
    ],
)
def test_a_page_is_in_its_declared_encoding(head, saved_as, option):
    assert prose("a.htm", f"{head}<p>A café’s".encode(saved_as), option) == "A café’s\n"


def test_a_page_keeps_its_lines_and_loses_its_marks():
    page = (
        '<h1>Title</h1>An old<sup><a href="#n1">1</a></sup> <span class="pagenum">[Pg 4]</span>'
        "house<br/>Next<pre>one <b>two</b>\nthree</pre><table><tr><td>Quiet<td>Rooms</table>"
    )
    assert paragraphs("a.html", page) == [
        "Title",
        "An old house\nNext",
        "one two\nthree",
        "Quiet",
        "Rooms",
    ]


def test_subtitles_part_at_speakers_and_pauses_and_not_at_titles():
    cues = [(1, "- So red\n- Cars in\n1984"), (2, "for Mr."), (3, "Li are old"), (30, "men go")]
    text = "".join(f"{n}\n0:00:{n:02},0 --> 0:00:{n + 1:02},0\n{words}\n\n" for n, words in cues)
    assert paragraphs("a.srt", text) == ["So red", "Cars in 1984 for Mr. Li are old", "men go"]


def test_subtitles_may_have_any_line_ending():
    for line_end in (b"\r", b"\r\n", b"\r\r\n"):
        assert prose("a.vtt", SAVED["vtt"].replace(b"\n", line_end)) == PROSE


def test_rolling_captions_are_read_once():
    bodies = [" \na<00:00:01.500><c> red</c>", "a red\n ", "a red\ncar<00:00:03.500><c> went</c>"]
    cues = (f"00:0{n}.000 --> 00:0{n + 1}.000\n{body}\n\n" for n, body in enumerate(bodies))
    assert paragraphs("a.vtt", "WEBVTT\n\n" + "".join(cues)) == ["a red car went"]


WORDS = st.sampled_from(["a", "red", "car", "drove", "past", "the", "London", "gorgeous", "view"])


@given(
    texts=st.lists(st.lists(WORDS, min_size=25, max_size=70), min_size=4, max_size=6),
    lines_on_a_page=st.integers(5, 9),
    leading=st.sampled_from([12, 14, 24]),
)
def test_printed_pages_give_back_their_paragraphs(texts, lines_on_a_page, leading):
    texts = [f"The {' '.join(words)} ended." for words in texts]
    lines = [line for text in texts for line in textwrap.wrap(text, 40, initial_indent="   ")]
    pages = [
        [
            (72, 750, 10, "A Running Head"),
            *(
                (72 + 18 * (line[0] == " "), 700 - leading * row, 10, line.strip())
                for row, line in enumerate(lines[start : start + lines_on_a_page])
            ),
            (300, 40, 10, f"- {start // lines_on_a_page + 1} -"),
        ]
        for start in range(0, len(lines), lines_on_a_page)
    ]
    assert paragraphs("a.pdf", pdf(pages)) == texts


def test_a_sentence_goes_overleaf_past_a_footnote_and_a_scan_is_named():
    first = [
        (72, 730, 16, "A Heading"),
        (72, 700, 10, "From the hill we all had a"),
        (72, 688, 10, "view of a very large and old"),
        (72, 80, 8, "1 A small note."),
    ]
    with pytest.warns(LexdimWarning, match="pictures on page 3"):
        found = paragraphs("a.pdf", pdf([first, [(72, 700, 10, "house.")], "0 0 9 9 re f"]))
    assert found == [
        "A Heading",
        "From the hill we all had a view of a very large and old house.",
        "1 A small note.",
    ]


HEADER = "The Project Gutenberg eBook of Cars\n\nThis electronic work is free.\n\n"
LICENCE = "\n\nUpdated editions of this electronic work will replace the old one.\n"
WRAPPERS = [
    (
        "*** START OF THE PROJECT GUTENBERG EBOOK CARS ***",
        "*** END OF THE PROJECT GUTENBERG EBOOK CARS ***",
    ),
    (
        "***START OF THIS PROJECT GUTENBERG EBOOK CARS AND\nOTHER TALES***",
        "End of Project Gutenberg's Cars\n\n***END OF THIS PROJECT GUTENBERG EBOOK CARS***",
    ),
    (
        "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*",
        "End of the Project Gutenberg Etext of Cars",
    ),
]


@pytest.mark.parametrize(("start", "end"), WRAPPERS)
def test_only_the_book_is_read_from_project_gutenberg(start, end):
    book = f"{HEADER}{start}\n\n{PROSE}\n{end}{LICENCE}"
    for encoding, line_end in (("utf-8-sig", "\r\n"), ("utf-8", "\r"), ("utf-16", "\r\n")):
        text = prose("pg1.txt", book.replace("\n", line_end).encode(encoding), encoding)
        assert text.strip() == PROSE.strip()
        assert text.index(SECOND) == book.index(SECOND)
        assert text.count("\n") == book.count("\n")
        assert one_source("pg1.txt").is_document
    assert prose("two.txt", book * 2).split() == PROSE.split() * 2
    page = "".join(f"<p>{paragraph}</p>" for paragraph in book.split("\n\n"))
    assert prose("pg1.html", page) == PROSE
    assert prose("pg1.epub", epub(page.partition(f"<p>{SECOND}</p>"))) == PROSE


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("essay.txt", "Project Gutenberg is old.\n\nEnd of Project Gutenberg's story.\nMore."),
        ("stdin", f'id,text\n1,"{HEADER}{WRAPPERS[0][0]}\n{PROSE}"\n'),
        ("pages.csv", "<html><p>A red car</p></html>\n"),
    ],
)
def test_text_and_tables_that_only_quote_a_document_stay_whole(name, text):
    assert prose(name, text) == text
    assert not one_source(name).is_document
