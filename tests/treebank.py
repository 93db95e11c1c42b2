"""A seeded toy treebank, a naive counter for it, and writers for every corpus format."""

import gzip
import json
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import polars as pl

# Form, lemma and degree.
ADJECTIVES = [
    *((word, word, "") for word in ("hot", "cold", "bitter", "modest", "happy", "sweet", "wooden")),
    *((word, word, "") for word in ("simple", "basic", "true", "full", "good", "zorbish", "null")),
    ("colourful", "colorful", ""),
    ("hotter", "hot", "R"),
    ("hottest", "hot", "S"),
    ("better", "good", "R"),
    ("happier", "happy", "R"),
]
NOUNS = [
    *((word, word) for word in ("night", "idea", "soup", "sweet", "cold", "news", "nan", "blorf")),
    *(("nights", "night"), ("mice", "mouse"), ("children", "child"), ("harbours", "harbor")),
]
ADVERBS = {
    "hotly": "hot",
    "happily": "happy",
    "simply": "simple",
    "basically": "basic",
    "truly": "true",
    "fully": "full",
    "often": None,
}
MODIFIERS = ("very", "quite", "too", "more", "oddly")
DEGREE_MODIFIERS = {"very", "quite", "too"}

# Universal, Penn, CLAWS5, CLAWS7 and Brown tags.
TAGS = {
    "JJ": ("ADJ", "JJ", "AJ0", "jj", "jj"),
    "JJR": ("ADJ", "JJR", "AJC", "jjr", "jjr"),
    "JJS": ("ADJ", "JJS", "AJS", "jjt", "jjt"),
    "NN": ("NOUN", "NN", "NN1", "nn1", "nn"),
    "NNP": ("PROPN", "NNP", "NP0", "np1", "np"),
    "RB": ("ADV", "RB", "AV0", "rr", "rb"),
    "VB": ("VERB", "VBD", "VVD", "vvd", "vbd"),
    "BE": ("AUX", "VBZ", "VBZ", "vbz", "bez"),
    "DT": ("DET", "DT", "AT0", "at", "at"),
    "PRP": ("PRON", "PRP", "PNP", "ppis2", "ppss"),
    "CC": ("CCONJ", "CC", "CJC", "cc", "cc"),
    ",": ("PUNCT", ",", "PUN", "y", ","),
    ".": ("PUNCT", ".", "PUN", "y", "."),
}


@dataclass(eq=False)
class Word:
    form: str
    tag: str
    relation: str
    head: "Word | None" = None
    lemma: str = ""

    def __post_init__(self):
        self.lemma = self.lemma or self.form.lower()


def _adjective(rng, relation, head, may_modify=True):
    form, lemma, degree = rng.choice(ADJECTIVES)
    word = Word(form, "JJ" + degree, relation, head, lemma)
    if may_modify and rng.random() < 0.25:
        return [Word(rng.choice(MODIFIERS), "RB", "advmod", word), word]
    return [word]


def _noun_phrase(rng, relation, head):
    form, lemma = rng.choice(NOUNS)
    noun = (
        Word(form, "NN", relation, head, lemma)
        if rng.random() < 0.9
        else Word("Paris", "NNP", relation, head)
    )
    words = [Word("the", "DT", "det", noun)]
    if rng.random() < 0.15:
        words.append(Word(rng.choice(["other", "first", "same"]), "JJ", "amod", noun))
    for place in range(rng.choice([0, 1, 1, 2])):
        if place and rng.random() < 0.3:
            leader = words[-1]
            conjunct = _adjective(rng, "conj", leader)
            words += [Word("and", "CC", "cc", conjunct[-1]), *conjunct]
        else:
            words += [Word(",", ",", "punct", noun)] * (place and rng.random() < 0.4)
            words += _adjective(rng, "amod", noun)
    if rng.random() < 0.2:
        words.append(Word("winter", "NN", "compound", noun))
    return [*words, noun]


def _sentence(rng):
    kind = rng.random()
    if kind < 0.3:
        root = (predicate := _adjective(rng, "root", None))[-1]
        words = [*_noun_phrase(rng, "nsubj", root), Word("is", "BE", "cop", root, "be"), *predicate]
    elif kind < 0.45:
        root = Word("found", "VB", "root", None, "find")
        words = [
            Word("we", "PRP", "nsubj", root),
            root,
            Word("it", "PRP", "obj", root),
            *_adjective(rng, "xcomp", root),
        ]
    else:
        root = Word("saw", "VB", "root", None, "see")
        adverb = Word(rng.choice(list(ADVERBS)), "RB", "advmod", root)
        words = [*_noun_phrase(rng, "nsubj", root), adverb, root, *_noun_phrase(rng, "obj", root)]
    return [*words, Word(".", ".", "punct", root)]


def treebank(sentences=150, seed=0):
    rng = random.Random(seed)
    return [_sentence(rng) for _ in range(sentences)]


def naive_counts(sentences):
    """Each word's tallies and each pair's count, straight from the definitions in the docs."""
    tally, pairs = Counter(), Counter()

    def is_adjective(word):
        return word.tag.startswith("JJ") and word.form not in ("other", "first", "same")

    def noun_of(word):
        leader = word.head if word.relation == "conj" else word
        return (
            leader.head
            if is_adjective(word) and leader.relation == "amod" and leader.head.tag == "NN"
            else None
        )

    for words in sentences:
        for place, word in enumerate(words):
            dependents = [other for other in words if other.head is word]
            if word.tag == "NN":
                tally[word.lemma, "noun"] += 1
            if word.tag == "RB" and (source := (ADVERBS | {"oddly": "odd"}).get(word.form)):
                tally[source, "adverbs"] += 1
            if not is_adjective(word):
                continue
            tally[word.lemma, "base" if word.tag == "JJ" else "graded"] += 1
            tally[word.lemma, "modified"] += any(
                other.form in DEGREE_MODIFIERS for other in dependents
            )
            tally[word.lemma, "predicative"] += word.relation == "xcomp" or any(
                other.relation == "cop" for other in dependents
            )
            if noun := noun_of(word):
                pairs[word.lemma, noun.lemma] += 1
                following = words[place + 1 + (words[place + 1].form == ",")]
                if noun_of(following) is noun:
                    tally[word.lemma, "first"] += 1
                    tally[following.lemma, "second"] += 1
    return tally, pairs


def naive_features(tally, word):
    def share(part, whole):
        return part / whole if whole else None

    base, graded, adverbs, first = (
        tally[word, name] for name in ("base", "graded", "adverbs", "first")
    )
    every = base + graded
    features = {
        "adverbiability": share(adverbs, base + adverbs),
        "comparability": share(graded, every),
        "left_tendency": share(first, first + tally[word, "second"]),
        "modifiability": share(tally[word, "modified"], every),
        "predicativity": share(tally[word, "predicative"], every),
        "non_nominality": share(every, every + tally[word, "noun"]),
    }
    return features if every else dict.fromkeys(features)


def pair_counts(lexicon):
    return Counter(
        {
            (a, n): count
            for a, n, count in lexicon.pairs().select("adjective", "noun", "count").iter_rows()
        }
    )


def tables_of(lexicon):
    counts = lexicon.evidence.stored.counts()
    return counts.words.rows(), counts.pairs.rows()


def all_tables_of(lexicon):
    """With the tables that depend on where the documents end."""
    return {name: table.rows() for name, table in lexicon.evidence.stored.counts().tables.items()}


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    data = text.encode() if isinstance(text, str) else text
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def prose(sentences, separator=" "):
    lines = (
        " ".join(word.form for word in words).replace(" ,", ",").replace(" .", ".")
        for words in sentences
    )
    return separator.join(line[0].upper() + line[1:] for line in lines)


def conllu(sentences, relation=None):
    def line(words, number, word):
        head = words.index(word.head) + 1 if word.head else 0
        lemma = word.form if word.tag in ("JJR", "JJS") else word.lemma
        return (
            f"{number}\t{word.form}\t{lemma}\t{TAGS[word.tag][0]}\t{TAGS[word.tag][1]}\t_\t"
            f"{head}\t{relation or word.relation}\t_\t_\n"
        )

    return "".join(
        "# text = x\n" + "".join(line(s, n, w) for n, w in enumerate(s, 1)) + "\n"
        for s in sentences
    )


def bnc(sentences, header='<creation date="1991"/>'):
    def element(word):
        if TAGS[word.tag][2] == "PUN":
            return f'<c c5="PUN">{word.form} </c>'
        plain = f'<w c5="{TAGS[word.tag][2]}" hw="{word.lemma}" pos="X">{word.form} </w>'
        return f'<hi rend="it">{plain}</hi><pause/>' if word.form == "cold" else plain

    body = "".join(
        f'<s n="{n}">{"".join(map(element, words))}</s>\n' for n, words in enumerate(sentences)
    )
    return (
        f'<bncDoc xml:id="A00"><teiHeader>{header}<p>A red header</p></teiHeader><wtext '
        f'type="FICTION">{body}</wtext></bncDoc>\n'
    )


def vertical(
    sentences, columns=lambda word: (word.form, TAGS[word.tag][1], word.lemma), attributes='id="1"'
):
    body = "".join(
        "<s>\n" + "".join("\t".join(columns(word)) + "\n" for word in words) + "</s>\n"
        for words in sentences
    )
    return f"<doc {attributes}>\n{body}</doc>\n"


def bnc2014(sentences):
    def element(word):
        return f'<w pos="{TAGS[word.tag][3].upper()}" lemma="{word.lemma}">{word.form}</w>\n'

    body = "".join(f'<u who="S1">\n{"".join(map(element, words))}</u>\n' for words in sentences)
    return f'<?xml version="1.0"?>\n<text id="S23A">\n{body}</text>\n'


def token_table(sentences, name="text1"):
    rows = [
        (name, number, place, word.form, word.lemma, TAGS[word.tag][0])
        for number, words in enumerate(sentences, 1)
        for place, word in enumerate(words, 1)
    ]
    return pl.DataFrame(rows, "doc_id sentence_id token_id token lemma pos".split(), orient="row")


def coca(sentences, prefix=""):
    rows = (
        f"{prefix}{word.form}\t{word.lemma}\t{TAGS[word.tag][3]}\r\n"
        for words in sentences
        for word in words
    )
    return f"{prefix}##4000161\t\t\r\n" + "".join(rows)


def tagged(sentences, separator, tagset):
    return "".join(
        " ".join(f"{w.form}{separator}{TAGS[w.tag][tagset]}" for w in words) + "\n"
        for words in sentences
    )


def json_lines(sentences):
    return "".join(
        json.dumps({"id": n, "text": prose([words])}) + "\n" for n, words in enumerate(sentences)
    )


def table(sentences):
    return pl.DataFrame(
        {"id": range(len(sentences)), "body": [prose([words]) for words in sentences]}
    )


def _fragment(words, members):
    """In Stanford's labels, where the copula heads its clause."""
    members = sorted(members, key=words.index)

    def token(word):
        relation = (
            "acomp" if word.relation == "root" and word.tag.startswith("JJ") else word.relation
        )
        head = members.index(word.head) + 1 if word.head in members else 0
        return f"{word.form.lower()}/{TAGS[word.tag][1]}/{relation}/{head}"

    return " ".join(map(token, members))


def syntactic_ngrams(sentences, size):
    counts = Counter()
    for words in sentences:
        content = [word for word in words if word.tag not in ("DT", "CC", ",", ".")]
        arcs = [{word, word.head} for word in content if word.head]
        biarcs = [a | b for i, a in enumerate(arcs) for b in arcs[:i] if a & b]
        for members in ([{word} for word in content], arcs, biarcs)[size - 1]:
            joiners = [
                w for w in words if w.tag == "CC" and w.head in members and w.head.head in members
            ]
            counts[_fragment(words, [*members, *joiners])] += 1
    return "".join(
        f"x\t{text}\t{10 * n}\t1905,{4 * n}\t1995,{6 * n}\n" for text, n in counts.items()
    )


def books_ngrams(sentences, size, version):
    names = {"PROPN": "NOUN", "AUX": "VERB", "CCONJ": "CONJ", "PUNCT": "."}
    counts = Counter()
    for words in sentences:
        tags = [names.get(tag := TAGS[word.tag][0], tag) for word in words]
        for start in range(len(words) - size + 1):
            forms = [word.form for word in words[start : start + size]]
            full = [f"{form}_{tag}" for form, tag in zip(forms, tags[start:], strict=False)]
            # The same text again: untagged, half tagged, and with a bare tag.
            for listing in {
                " ".join(parts)
                for parts in (full, forms, forms[:1] + full[1:], [f"_{tags[start]}_", *full[1:]])
            }:
                counts[listing] += 1
    if version == 2:
        return "".join(
            f"{text}\t1905\t{4 * n}\t1\n{text}\t1995\t{6 * n}\t1\n" for text, n in counts.items()
        )
    return "".join(f"{text}\t1905,{4 * n},1\t1995,{6 * n},1\n" for text, n in counts.items())
