"""Text as people type, paste and export it reads as the clean text does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from test_tricky_inputs import assert_same_scores, pairs_in, spans_in
from treebank import pair_counts, write

import lexdim
from lexdim.annotate import annotator, pipelines

HOPE, IDEA = "It is only a vague hope.", "that is a vague idea"


def lemmas_in(text):
    return lexdim.score(text, per_token=True)["lemma"].to_list()


@pytest.mark.parametrize(
    ("typed", "clean", "written"),
    [
        ("It was a magniﬁcent ﬂower.", "It was a magnificent flower.", ("magniﬁcent", "ﬂower")),
        (
            "We had a magniﬁ cent staﬀ then.",
            "We had a magnificent staff then.",
            ("magniﬁ cent", "staﬀ"),
        ),
        ("a 𝐛𝐞𝐚𝐮𝐭𝐢𝐟𝐮𝐥 garden", "a beautiful garden", ("𝐛𝐞𝐚𝐮𝐭𝐢𝐟𝐮𝐥", "garden")),
        ("a ʟᴏᴠᴇʟʏ ⓖⓐⓡⓓⓔⓝ", "a lovely garden", ("ʟᴏᴠᴇʟʏ", "ⓖⓐⓡⓓⓔⓝ")),
        ("a terrible result¹", "a terrible result", ("terrible", "result")),
        ("a terrible result12", "a terrible result", ("terrible", "result")),
        ("a terrible[3] result.12 We left.", "a terrible result. We left.", ("terrible", "result")),
        ("a gorg-\neous view", "a gorgeous view", ("gorg-\neous", "view")),
        ("a beau- tiful view", "a beautiful view", ("beau- tiful", "view")),
        ("a beau\xad\r\ntiful view", "a beautiful view", ("beau\xad\r\ntiful", "view")),
        ("a big car-\npet", "a big carpet", ("big", "car-\npet")),
        ("an old-\nfashioned idea", "an old-fashioned idea", ("old-\nfashioned", "idea")),
        ("a wonderfull hotel", "a wonderful hotel", ("wonderfull", "hotel")),
        ("Wonderfull resturant", "Wonderful restaurant", ("Wonderfull", "resturant")),
        ("a beatiful garden", "a beautiful garden", ("beatiful", "garden")),
        ("a GOOOOD pizzaaa", "a GOOD pizza", ("GOOOOD", "pizzaaa")),
        ("a wither'd hand", "a withered hand", ("wither'd", "hand")),
        ("a delicous meal", "a delicious meal", ("delicous", "meal")),
        ("the new Amazon.com store", "the new Amazon store", ("new", "store")),
        (f"Anna: {IDEA}", IDEA, ("vague", "idea")),
        ("a heav'nly prize", "a heavenly prize", ("heav'nly", "prize")),
        (f"Moderator: {HOPE} [laughter]", HOPE, ("vague", "hope")),
        (f"[00:12:03] Anna Smith: {HOPE} (long pause)", HOPE, ("vague", "hope")),
        (f"00:12 P3: {HOPE} [inaudible 00:14]", HOPE, ("vague", "hope")),
        (f"Speaker 1  0:03\n{HOPE}", HOPE, ("vague", "hope")),
        (f"Q: Why? MR. EARNEST: {HOPE}", f"Why? {HOPE}", ("vague", "hope")),
        (f"**Mark (01:15):** {HOPE}", HOPE, ("vague", "hope")),
        (f"@sunny_garden {IDEA}", IDEA, ("vague", "idea")),
        (f"{IDEA} pic.example.com/Ab3dE :D", IDEA, ("vague", "idea")),
        (f"{IDEA} t.co/x9 ;-) <3 ^_^ :thumbs_up: xD r/gardens", IDEA, ("vague", "idea")),
        ("that is a \x1b[1;31mvague\x1b[0m idea", IDEA, ("vague", "idea")),
        ("Itâ€™s a lovely ideaâ€¦", "It’s a lovely idea…", ("lovely", "idea")),
        ("It‚Äôs a small caf√©.", "It’s a small café.", ("small", "caf√©")),
        ("It was a â€œsmallâ€ cafÃ© then.", "It was a “small” café then.", ("small", "cafÃ©")),
        ("It\ufffds a lovely idea", "It’s a lovely idea", ("lovely", "idea")),
        (r"It\u2019s a lovely idea &amp;amp; so", "It’s a lovely idea & so", ("lovely", "idea")),
    ],
)
def test_typed_text_reads_as_clean(typed, clean, written):
    assert_same_scores(typed, clean)
    assert lemmas_in(typed) == lemmas_in(clean)
    assert spans_in(typed) == [written]
    assert list(pair_counts(lexdim.build(write("a.txt", typed), workers=1))) == pairs_in(clean)


def test_the_large_reader_is_given_the_repairs():
    (batch,) = annotator.annotate(["A (beatiful) ﬂow-\ner is amaaazing"])
    assert "".join(batch.spans.spelled(20)) == " A (beautiful) flower is amazing"


def test_a_spacy_pipeline_is_given_the_repairs():
    typed = "Q: A beatiful ﬂow-\ner… isn’t ναι [laughter]\n\nThe pool was huge\nWaiters were slow"
    assert pipelines.repaired(typed) == [
        "A beautiful flower... isn't ναι",
        "The pool was huge",
        "Waiters were slow",
    ]
    assert pipelines.repaired(" :D ") == []


def test_an_escaped_line_break():
    assert pairs_in(r"a cheap meal\nGreat staff") == [("cheap", "meal"), ("great", "staff")]
    assert lemmas_in(r"in C:\new")[-1] == "new"


def test_a_stretched_word_is_scored_and_an_unknown_one_lowers_coverage():
    assert_same_scores("The pizza was amaaazing", "The pizza was amazing")
    for word in ("amzxngq", "blorfle", "zzgrrk"):
        assert (
            lexdim.score([f"The pizza was {word}", f"{word} , the pizza"])["coverage"].max() == 0.5
        )


@pytest.mark.parametrize(
    "text",
    [
        "the lambent gloaming and a fulgent catenary near the bosky dingle",
        "We met Beatiful and Hillery in Wonderfull",
        "thats bruh merch",
        "a fannish chaat with elotes, per curiam and in loco parentis",
        "the prepore binds TTGAT in a douchy vacational way",
        "Greek: the winged Victory",
        "It was for Mrs. Glasher: she kept it. Tom: we vow it",
        "Food: excellent at 10:30 sharp",
        "Terrible service: we saw (noise aside) John (3:16) [the author]",
        "pre- and post-war ratio 3:1 at 5 m",
        "the CAFÉ” was great- the end",
    ],
)
def test_what_is_right_is_left_alone(text):
    (batch,) = annotator.annotate([text])
    assert "".join(batch.spans.spelled(30)).strip() == text.translate(str.maketrans("[]É”", '()E"'))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "<br>", "<br />\n", r"\n"])
@pytest.mark.parametrize(
    "lines",
    [
        ("The pool was huge", "Waiters were slow"),
        ("the pool was huge", "waiters were slow"),
        ("Quiet", "Rooms are big"),
        ("The room was a bit small and noisy", "Staff were slow"),
        ("Breakfast very cheap", "Parking costs extra"),
        ("- beds soft", "- towels thin"),
        ("The hotel that we stayed in for all of last week was clean", "Breakfast is included."),
    ],
)
def test_lines_without_full_stops(lines, newline):
    assert pairs_in(newline.join(lines)) == []
    assert lexdim.score(newline.join(lines))["sentences"][0] == 2


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("I wandered through the silent\nStreets at night.", ("silent", "street")),
        ("We sat beside the\nFire, and saw the old stone\nWalls fall.", ("old", "wall")),
        (
            "All of us at the meeting agreed that these are important\nissues.",
            ("important", "issue"),
        ),
    ],
)
def test_verse_and_wrapped_prose_run_on(text, pair):
    assert pairs_in(text) == [pair]
    assert lexdim.score(text)["sentences"][0] == 1


@pytest.mark.parametrize(
    ("title", "pair"),
    [
        ("Nice hotel in Rio de Janeiro", ("nice", "hotel")),
        ("Great food near Plaza de la Constitución", ("great", "food")),
        ("gorgeous beach", ("gorgeous", "beach")),
        ("a world-class museum", ("world-class", "museum")),
        ("Top-notch service", ("top-notch", "service")),
    ],
)
def test_short_titles(title, pair):
    assert pairs_in(title) == [pair]


def test_non_answers_have_no_scores():
    cells = ["N/A", "n/a", "#N/A", "NA", "-99", "999", "asdf", "sdfsdf", "xxx", "x", "[deleted]"]
    cells += ["[removed]", "NULL", "None", "No comment.", "not applicable", "Prefer not to say"]
    cells += ["#VALUE!", "#DIV/0!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "Err:502"]
    assert lexdim.score(cells).drop("words").count().sum_horizontal()[0] == 0
    answers = ["No", "Sad", "Nothing", "ok", "Paris", "None of it works", "typewriter", "10 dogs"]
    answers += ["Value!", "#value", "Busy"]
    assert lexdim.score(answers)["subjective_density"].null_count() == 0


def test_a_plural_has_the_likelier_noun():
    nouns = {
        "leaves": "leaf",
        "lives": "life",
        "halves": "half",
        "shelves": "shelf",
        "caves": "cave",
    }
    assert {noun: pairs_in(f"We saw the small {noun}.")[0][1] for noun in nouns} == nouns
    assert "leave" in lemmas_in("She leaves the room.")


TYPED = st.lists(
    st.sampled_from(
        [
            *("a red door", "The pool was huge", "Waiters were", "of the", "old", "Walls", "I"),
            *(
                " ",
                " ",
                " ",
                ". ",
                ", ",
                "\n",
                "\n",
                "\n\n",
                "\r\n",
                "<br>",
                r"\n",
                "- ",
                "1. ",
                ": ",
            ),
            *("Moderator", "John", "00:12", "[laughter]", "@", ":D", "a.com", "¹", "\x1b[0m"),
            *("ﬁne", "gorg-", "eous", "\xad", "â€™", "Ã©", "beatiful", "sooo", "N/A", "'d", "𝐛"),
        ]
    ),
    max_size=25,
).map("".join)


@given(st.lists(TYPED, min_size=2, max_size=5))
def test_typed_text_is_read_alike_alone_and_among_others(texts):
    together = lexdim.analyze(texts)
    for row, text in enumerate(texts):
        alone = lexdim.analyze(text)
        assert_frame_equal(alone.scores, together.scores[row], check_exact=True)
        assert alone.tokens.drop("doc").equals(together.tokens.filter(doc=row).drop("doc"))
    assert (together.tokens["start"] < together.tokens["end"]).all()


@given(st.lists(TYPED, min_size=5, max_size=30), st.integers(50, 900))
def test_typed_text_is_read_alike_however_it_is_cut(monkeypatch, parts, size):
    def read(batches, offset=0):
        return [
            row
            for batch in batches
            for row in zip(
                (batch.start + offset).tolist(),
                batch.tokens.lemma.strings(),
                batch.tokens.word_class.tolist(),
                batch.opens_sentence.tolist(),
                strict=True,
            )
        ]

    text = " It ended. ".join(parts * 4)
    whole = read(annotator.annotate([text]))
    with monkeypatch.context() as patch:
        patch.setattr(annotator, "LOOKAHEAD", 1000)
        assert read(annotator.annotate([text], batch_characters=size)) == whole
        stretches = list(annotator.in_parts([text], size))
    apart, offset = [], 0
    for stretch in stretches:
        apart += read(annotator.annotate([stretch]), offset)
        offset += len(stretch)
    assert apart == whole


@pytest.mark.parametrize("unit", ["Ann: ", "1:00 ", "Ã©", "ﬁ", "¹", ":)", "\\n", "sooo\n"])
def test_a_long_run_of_one_repair(unit):
    assert pairs_in(unit * 30_000 + "\n\nShe opened the red door.")[-1:] == [("red", "door")]
