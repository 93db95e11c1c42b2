"""A paragraph for a paper's methods section, on the settings in use."""

from typing import Final

from lexdim.analysis.basis import Basis
from lexdim.lexicon.norms import STANDARD_SCALE
from lexdim.models.nonliteral import THRESHOLD_ALONE, THRESHOLD_IN_CONTEXT
from lexdim.models.readers.encoder import NAME, REVISION

_RATINGS: Final = {
    "brysbaert": "Brysbaert, Warriner and Kuperman (2014) for words and of Muraki et al. (2023) "
    "for phrases",
    "glasgow": "the Glasgow norms (Scott et al., 2019)",
}
_READERS: Final = {
    "fast": "lexdim's fast reader, a small network distilled from an adapted RoBERTa (Liu et al., "
    "2019)",
    "large": f"lexdim's large reader, which is RoBERTa (Liu et al., 2019; {NAME}, revision "
    f"{REVISION[:7]}) with lexdim's adapters",
}


def methods_paragraph(basis: Basis, reader: str, facts: dict[str, str]) -> str:
    """`facts` are the provenance, each of which ends in its digest."""

    def digest(name: str) -> str:
        return f"digest {facts[name].rpartition(' ')[2]}"

    evidence, norms = basis.evidence, basis.evidence.norms
    ratings = f"the file {norms.name}" if "user" in norms.table["source"] else _RATINGS[norms.name]
    has_estimates = norms.scale == STANDARD_SCALE
    unrated = "gets an estimate where lexdim has one" if has_estimates else "is left out"
    files = len(evidence.manifest.sources)
    corpus = (
        "lexdim's default corpus of open English text"
        if evidence.is_default_corpus
        else f"our own corpus of {files:,} file{'s' * (files != 1)}"
    )
    if evidence.group:
        corpus = f"the group '{evidence.group}' of {corpus}"
    sentences = [
        f"We used lexdim {facts['lexdim version']} (data version {facts['data version']}), which "
        "implements and extends the measures of Hill and Korhonen (2014).",
        f"Concreteness is the human rating of {ratings}, on a scale from {norms.scale[0]:g} to "
        f"{norms.scale[1]:g} ({digest('norms')}). A word without a rating {unrated}, and a text "
        "gets the mean over its nouns, verbs, adjectives and adverbs.",
        f"The features of adjectives and the adjective-noun pairs were counted in {corpus} "
        f"({evidence.size:,} words; {digest('lexicon')}).",
        "An adjective's subjectivity is predicted from those features and from word vectors, by a "
        "model fitted to the human ratings of Futrell, Dyer and Scontras (2020).",
        f"Texts were tagged by the annotator {facts['annotator']}. Non-literal use, opinion and "
        f"the concreteness of each word's sense were judged in the sentence by {_READERS[reader]}.",
        "It learnt from the VU Amsterdam Metaphor Corpus (Steen et al., 2010), the sentences of "
        "Antici et al. (2024) and model-labelled examples.",
        f"By default a word is flagged as non-literal at a probability of {THRESHOLD_IN_CONTEXT} "
        f"in its sentence, and a phrase by itself at {THRESHOLD_ALONE}.",
    ]
    sentences += [
        f"The values of {norm.name} are from {norm.origin} (digest {norm.digest}), and enter no "
        "estimate or model."
        for norm in basis.added
    ]
    if model := basis.trained:
        sentences.append(
            f"Pairs were classed as {' or '.join(model.classes)} by a logistic regression on "
            f"lexdim's {model.feature_set} features, which we trained on {len(model.examples):,} "
            f"labelled pairs ({digest('model')})."
        )
    return " ".join(sentences)
