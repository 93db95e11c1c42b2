"""lexdim in spaCy, and spaCy in lexdim."""

import subprocess
import sys

import pytest
import spacy
from treebank import pair_counts, write

import lexdim
from lexdim import LexdimError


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
    doc = spacy.tokens.Doc(
        spacy.blank("en").vocab,
        words,
        pos=["ADJ", "PUNCT", "ADJ", "CCONJ", "ADJ", "NOUN", "VERB", "ADV", "ADJ"],
        heads=[5, 0, 0, 2, 2, 6, 6, 8, 6],
        deps=["amod", "punct", "conj", "cc", "conj", "nsubj", "ROOT", "advmod", "acomp"],
    )
    tokens = analyse(words_of("toy", [(doc, (None, 1))]))
    assert [part.tolist() for part in tokens.pairs()] == [[0, 2, 4], [5, 5, 5]]
    assert tokens.role[-2:].tolist() == [3, 2]
