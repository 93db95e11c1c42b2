"""lexdim in spaCy, and spaCy in lexdim."""

import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.tokens.underscore import Underscore
from treebank import pair_counts, write

import lexdim
from lexdim import LexdimError, spacy_component
from lexdim.analysis import streaming

TEXTS = [
    "She wasn't in a black mood.  The old-fashioned door swallowed her 😀 whole.",
    "",
    "Yes.",
    "A bitter\nargument poisoned the ice cream.",
]
COLUMNS = ("concreteness", "subjectivity", "nonliteral", "opinion", "sense_concreteness")


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("lexdim")
    return pipeline


def values(tokens):
    return [[token._.get(name) for name in COLUMNS] for token in tokens]


def expected_values(doc):
    found = [[None] * len(COLUMNS) for _ in doc]
    for row in lexdim.score(doc.text, per_token=True).to_dicts():
        for token in doc.char_span(row["start"], row["end"], alignment_mode="expand"):
            for at, name in enumerate(COLUMNS):
                found[token.i][at] = found[token.i][at] if row[name] is None else row[name]
    return found


def through_docbin(doc):
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(saved).get_docs(doc.vocab))


@pytest.mark.parametrize(
    "passed",
    [
        lambda doc: doc,
        through_docbin,
        Doc.copy,
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: Doc(doc.vocab, user_data=pickle.loads(pickle.dumps(doc.user_data))).from_bytes(
            doc.to_bytes(exclude=["user_data"])
        ),
    ],
)
def test_every_attribute_is_the_calls_row(nlp, passed, monkeypatch):
    monkeypatch.setattr(spacy_component, "_BATCH_CHARACTERS", 75)
    for text, doc in zip(TEXTS, map(passed, nlp.pipe(TEXTS)), strict=True):
        assert doc._.lexdim == lexdim.score(text).row(0, named=True)
        assert doc._.lexdim_pairs == tuple(lexdim.find(text).drop("doc").to_dicts())
        assert doc._.lexdim_metaphors == tuple(lexdim.metaphors(text).drop("doc").to_dicts())
        assert values(doc) == values(through_docbin(doc)) == expected_values(doc)


def test_only_the_tables_that_are_used_are_made(nlp, monkeypatch):
    monkeypatch.setattr(streaming, "_ROWS", {})
    assert [doc._.lexdim["pairs"] for doc in nlp.pipe(TEXTS[1:3])] == [0, 0]


@pytest.mark.filterwarnings("ignore:.*W101")
def test_token_values_follow_their_tokens_into_other_docs(nlp):
    first, last = (expected_values(nlp(text)) for text in (TEXTS[0], TEXTS[-1]))
    assert values(nlp(TEXTS[0])[5:12].as_doc(copy_user_data=True)) == first[5:12]
    assert values(Doc.from_docs([nlp(TEXTS[0]), nlp(TEXTS[-1])])) == first + last


def test_an_extension_that_the_user_registered_is_filled(nlp, monkeypatch):
    monkeypatch.setitem(Underscore.token_extensions, "concreteness", (None,) * 4)
    assert nlp("A door.")[1]._.concreteness == lexdim.words("door")["concreteness"][0]


def test_attributes_can_be_set(nlp):
    doc = nlp(TEXTS[0])
    doc[5]._.opinion, doc._.lexdim_pairs = 7, ()
    assert (doc[5]._.opinion, doc._.lexdim_pairs) == (7, ())
    assert nlp.make_doc("Unread.")[0]._.opinion is nlp.make_doc("")._.lexdim_pairs is None


def test_the_component_works_in_two_processes_and_through_docbin():
    script = """
import spacy
from spacy.tokens import DocBin
nlp = spacy.blank("en")
nlp.add_pipe("lexdim")
import lexdim
texts = [f"Room {n} had a lovely old-fashioned door." for n in range(20)] + [""]
expected = lexdim.score(texts).to_dicts()
saved = DocBin(docs=nlp.pipe(texts, n_process=2, batch_size=4), store_user_data=True).to_bytes()
docs = list(DocBin().from_bytes(saved).get_docs(nlp.vocab))
assert [doc._.lexdim for doc in docs] == expected
pairs = tuple(lexdim.find(texts[0]).drop("doc").to_dicts())
assert docs[0]._.lexdim_pairs == nlp(texts[0])._.lexdim_pairs == pairs
assert docs[0][4]._.subjectivity == lexdim.words("lovely")["subjectivity"][0]
nlp.to_disk("saved")
assert spacy.load("saved")(texts[0])._.lexdim == expected[0]
"""
    done = subprocess.run(
        [sys.executable, write("script.py", script)], capture_output=True, text=True, timeout=200
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_a_users_pipeline_annotates(tmp_path):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    for word, tag in {"door": "ADJ", "red": "NOUN"}.items():  # the reverse of what lexdim would say
        ruler.add([[{"LOWER": word}]], {"POS": tag})
    nlp.to_disk("pipeline")
    write("a.txt", "The door\nred opened.\n\nA red door.")
    lexicon = lexdim.build("a.txt", spacy=str(tmp_path / "pipeline"))
    assert pair_counts(lexicon) == {("door", "red"): 1}
    with pytest.raises(LexdimError, match="differ in annotator"):
        lexdim.merge(lexicon, lexdim.build(write("b.txt", "A big dog.")))
    with pytest.raises(LexdimError, match="spacy download"):
        lexdim.build("a.txt", spacy="no_such_pipeline")


def test_a_spacy_parse_gives_roles():
    from lexdim.annotate.given import analyse
    from lexdim.annotate.pipelines import words_of

    words = ["Cold", ",", "dark", "and", "long", "nights", "seem", "very", "sad"]
    doc = Doc(
        spacy.blank("en").vocab,
        words,
        pos=["ADJ", "PUNCT", "ADJ", "CCONJ", "ADJ", "NOUN", "VERB", "ADV", "ADJ"],
        heads=[5, 0, 0, 2, 2, 6, 6, 8, 6],
        deps=["amod", "punct", "conj", "cc", "conj", "nsubj", "ROOT", "advmod", "acomp"],
    )
    tokens = analyse(words_of("toy", [(doc, (None, 1))]))
    assert [part.tolist() for part in tokens.pairs()] == [[0, 2, 4], [5, 5, 5]]
    assert tokens.role[-2:].tolist() == [3, 2]
