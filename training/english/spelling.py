"""British to American spelling. Rules propose, and real use decides."""

import re

from wordfreq import word_frequency

_OUR = (
    "arb|ard|arm|behavi|cand|clam|clang|col|demean|dol|endeav|fav|ferv|flav|harb|hon|hum|lab|"
    "neighb|od|parl|ranc|rig|rum|sav|savi|splend|succ|tum|val|vap|vig"
)
_RE = "calib|cent|fib|lit|lust|meag|met|mit|och|sab|scept|sepulch|somb|spect|theat|goit|reconnoit"
_DOUBLED = (
    "barrel|bevel|cancel|channel|chisel|counsel|cruel|dial|dishevel|duel|enamel|equal|fuel|funnel|"
    "gravel|grovel|gruel|jewel|label|level|libel|marshal|marvel|model|panel|parcel|pedal|pencil|"
    "pummel|quarrel|ravel|revel|rival|shovel|shrivel|signal|snivel|snorkel|spiral|stencil|swivel|"
    "tassel|total|towel|tunnel|wool|yodel"
)
_ENDING = r"(?=(?:e[ds]?|ers?|ing|ingly|ably|able|ations?|ational|ationally|ement)$)"
_RULES = [
    (rf"({_OUR})our", r"\1or"),
    (rf"({_RE})re(?=d$)", r"\1ere"),
    (rf"({_RE})re(?=$|s$|less|line|piece|fold|glass|board|goer|ly$|ness)", r"\1er"),
    (rf"({_DOUBLED})l(?=ed|ing|er|or|ous|en|est|ist)", r"\1"),
    (rf"(?<=...)is{_ENDING}", "iz"),
    (rf"(?<=..l)ys{_ENDING}", "yz"),
    (r"(def|off|lic|pret)ence", r"\1ense"),
    (r"^(catal|anal)ogue(?=s?$)", r"\1og"),
    (r"^dialog(?=s?$)", "dialogue"),
    (r"^(re)?(fulfi|enro|insta|disti|insti|enthra|appa)l(?=$|s$|ment)", r"\1\2ll"),
    (r"(ski|wi)lful", r"\1llful"),
    (r"^(tyre)(?=s?$)", "tire"),
    (r"^cos(?=y$|ier$|iest$|ily$|iness$)", "coz"),
    (r"^(progra|kilogra|gra)mme(?=s?$)", r"\1m"),
    (r"^grey(?!hound)", "gray"),
    (r"^practis(?=e|ing)", "practic"),
]
_NEEDLESS_HYPHEN = r"^(co(?=-operat|-ordinat|-exist)|to(?=-day$|-morrow$|-night$)|e(?=-mail))-"
_PARTS = """
    aemi:emi aeroplane:airplane aetiolog:etiolog ageing:aging aluminium:aluminum anaesth:anesth
    artefact:artifact caesium:cesium centring:centering chequer:checker cheque:check coeliac:celiac
    faec:fec foet:fet gynaec:gynec haem:hem homoeo:homeo jewellery:jewelry
    judgement:judgment acknowledgement:acknowledgment kerb:curb likeable:likable manoeuvre:maneuver
    maneuverd:maneuvered manoeuvr:maneuver mediaeval:medieval mould:mold moult:molt
    moustache:mustache oedema:edema oesophag:esophag oestr:estr paed:ped palaeo:paleo plough:plow
    pyjama:pajama rrhoea:rrhea sceptic:skeptic sizeable:sizable speciality:specialty
    specialities:specialties sulph:sulf tranquillity:tranquility yoghurt:yogurt jewelery:jewelry
"""
# Different words, or words that both countries spell with an s.
_KEPT = frozenset({"analyses", "paralyses", "catalyses", "emphases", "exchequer", "prise", "seise"})
# English as a whole is mostly American, so a true American form is never much the rarer.
_LEAST_SHARE = 0.15


def american(form: str) -> str:
    """A hyphenated word is left to go by its parts, unless it loses its hyphen."""
    if "-" in form:
        return re.sub(_NEEDLESS_HYPHEN, r"\1", form)
    proposed = form
    for pattern, replacement in _RULES:
        proposed = re.sub(pattern, replacement, proposed)
    for british, _, replacement in (part.partition(":") for part in _PARTS.split()):
        proposed = proposed.replace(british, replacement)
    if proposed == form or form in _KEPT:
        return form
    frequency = word_frequency(proposed, "en")
    is_used = frequency > 0 and frequency >= _LEAST_SHARE * word_frequency(form, "en")
    is_certain = re.search(rf"({_OUR})our(ed|ful|less|ing|able)|ould", form)
    return proposed if is_used or is_certain else form
