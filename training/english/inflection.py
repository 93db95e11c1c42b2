"""Lemmas and derived forms. Rules propose, and WordNet and word frequencies decide."""

import re

import spacy
from wordfreq import get_frequency_dict

# Nouns that look like plurals, and are counted as they stand.
_INVARIANT_NOUNS = frozenset(
    """
    news means series species clothes goods thanks headquarters whereabouts odds scissors trousers
    pants jeans shorts pajamas pyjamas premises savings earnings surroundings belongings outskirts
    remains riches measles mumps diabetes rabies herpes billiards barracks crossroads gallows
    corps chassis lens alms amends annals auspices innards suds tongs pliers binoculars dregs
    data media people dice agenda opera stamina graffiti bacteria algae trivia insignia
    cola gas yes omen amen semen abdomen specimen regimen acumen stamen lumen hymen ramen
    dive crying capita roma bitumen albumen foramen chili pasta physics politics economics
    mathematics maths ethics statistics genetics linguistics athletics gymnastics electronics
    """.split()
)
_SINGULARS = {
    "bases": "base",
    "taxis": "taxi",
    "axes": "axis",
    "brethren": "brethren",
    "metrics": "metric",
    "tactics": "tactic",
}
# These end like comparatives of an adjective, and are not.
_PLAIN_ADJECTIVES = frozenset(
    """
    modest inner upper outer under former latter further lesser elder forest number offer owner
    after over super proper earnest honest digest easter archer counter liver sober tender
    bitter clever slender utter dapper eager meager somber master matter manner corner summer
    customer foreigner insider outsider northerner southerner westerner easterner
    premier rubber leather silver copper ginger amber killer bumper poster winter west midwest
    """.split()
)
_PLAIN_DEGREES = {
    "better": "good",
    "best": "good",
    "worse": "bad",
    "worst": "bad",
    "farther": "far",
    "farthest": "far",
    "furthest": "far",
    "eldest": "old",
}
# Not from an adjective, or no longer meaning what it does: "hardly" is not "in a hard way".
_UNDERIVED_ADVERBS = frozenset(
    """
    only early likely unlikely ally holy homely daily supply multiply apply poly
    hardly nearly scarcely barely lately shortly
    """.split()
)
_IRREGULAR_ADVERBS = {
    "truly": "true",
    "duly": "due",
    "unduly": "undue",
    "wholly": "whole",
    "fully": "full",
    "gaily": "gay",
    "eerily": "eerie",
}

_ENDINGS = {
    "noun": "s: ies:y ses:s xes:x zes:z ches:ch shes:sh oes:o men:man",
    "verb": "s: ies:y es: ed:e ed: ied:y ing:e ing: ying:ie",
    "adjective": "er:e er: est:e est: ier:y iest:y",
    "adverb": "ly: ily:y ly:le ically:ic lly:ll",
}
_WORDNET_NAMES = {"noun": "noun", "verb": "verb", "adjective": "adj", "adverb": "adv"}


class Dictionary:
    """WordNet's words and irregular forms, as spaCy's English model carries them."""

    def __init__(self) -> None:
        tables = spacy.load("en_core_web_sm").get_pipe("lemmatizer").lookups
        index, irregular = tables.get_table("lemma_index"), tables.get_table("lemma_exc")
        self.words = {name: set(index[short]) for name, short in _WORDNET_NAMES.items()}
        self.irregular = {name: irregular[short] for name, short in _WORDNET_NAMES.items()}
        self.frequency = get_frequency_dict("en", "large")

    def _proposals(self, form: str, mapping: str) -> list[str]:
        rules = (rule.split(":") for rule in _ENDINGS[mapping].split())
        stems = [form.removesuffix(old) + new for old, new in rules if form.endswith(old)]
        if mapping in ("verb", "adjective"):
            endings = "ed|ing" if mapping == "verb" else "er|est"
            doubled = re.fullmatch(rf"(.+([^aeiou]))\2(?:{endings})", form)
            # "Hoping" is not from "hop", whose consonant would double.
            stems = [
                stem
                for stem in stems
                if form.endswith("s") or not re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", stem)
            ] + ([doubled[1]] if doubled else [])
        return [stem for stem in stems if len(stem) > 2 or mapping == "verb" or stem == "ax"]

    def _likeliest(self, stems: list[str], word_class: str) -> str | None:
        known = [stem for stem in stems if stem in self.words[word_class]]
        return max(known, key=lambda stem: self.frequency.get(stem, 0), default=None)

    def _attested(self, form: str, stems: list[str], share: float) -> str | None:
        least = share * self.frequency.get(form, 1e-8)
        used = [stem for stem in stems if len(stem) > 2 and self.frequency.get(stem, 0) > least]
        return max(used, key=self.frequency.__getitem__, default=None)

    def noun(self, form: str) -> str:
        if form in _INVARIANT_NOUNS or form.endswith("ss"):
            return form
        if form in _SINGULARS:
            return _SINGULARS[form]
        is_listed = form in self.words["noun"]
        if (irregular := self.irregular["noun"].get(form)) and irregular[0] in self.words["noun"]:
            regular = form[:-1] if form.endswith("s") else ""
            # "Leave" is commoner than "leaf" only as a verb.
            stems = irregular[:1] if form.endswith("ves") else [*irregular, regular]
            singular = self._likeliest(stems, "noun") or form
        elif is_listed and form.endswith(("us", "is", "ics")):
            return form
        else:
            stems = self._proposals(form, "noun")
            # "Uses" is from "use", though "us" is commoner.
            singular = self._likeliest(stems[:1], "noun") if form.endswith("ses") else None
            if not singular or self.frequency.get(singular, 0) < self.frequency.get(form, 0) / 5:
                singular = self._likeliest(stems, "noun")
            if not singular and not is_listed and not form.endswith(("us", "is")):
                singular = self._attested(form, stems, 0.2)
        is_rare = self.frequency.get(singular, 0) < self.frequency.get(form, 0) / 20
        return form if not singular or (is_listed and is_rare) else singular

    def verb(self, form: str) -> str:
        if irregular := self.irregular["verb"].get(form):
            return form if form in ("feed", "lay", "bore") else irregular[0]
        if form in self.words["verb"]:
            return form
        stems = self._proposals(form, "verb")
        return self._likeliest(stems, "verb") or self._attested(form, stems, 0.2) or form

    def adjective(self, form: str) -> str:
        if form in _PLAIN_ADJECTIVES:
            return form
        stems = self._proposals(form, "adjective")
        plain = _PLAIN_DEGREES.get(form) or self._likeliest(stems, "adjective")
        if not plain and form.endswith(("ier", "iest")) and form not in self.words["noun"]:
            plain = self._attested(form, [stem for stem in stems if stem.endswith("y")], 2)
        if plain and form in self.words["noun"] and form not in _PLAIN_DEGREES:
            # "Stranger" goes with "strangest"; "layer" and "teenager" have no such partner.
            partner = (
                re.sub("er$", "est", form) if form.endswith("er") else re.sub("est$", "er", form)
            )
            least = self.frequency.get(form, 0) / 100
            if (
                self.frequency.get(partner, 0) <= least
                or self.frequency.get(plain, 0) < 100 * least
            ):
                return form
        return plain or form

    def adverb(self, form: str) -> str:
        if form in _UNDERIVED_ADVERBS:
            return form
        stems = self._proposals(form, "adverb")
        adjective = _IRREGULAR_ADVERBS.get(form) or self._likeliest(stems, "adjective")
        if not adjective and form not in self.words["adjective"]:
            adjective = self._attested(form, stems, 0.5 if form in self.words["noun"] else 0.01)
        return adjective or form
