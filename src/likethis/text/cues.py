"""What a token's spelling says about sentence boundaries."""

import re
from functools import lru_cache

(
    STOP,
    WIDE_STOP,
    CLOSER,
    PAUSE,
    COLON,
    COMMA,
    BULLET,
    BRACKET,
    LOWER,
    DIGIT,
    WORD,
    ABBREVIATION,
    BEFORE_NUMBER,
    COUNTER,
    OPENER,
    MONTH,
) = (1 << bit for bit in range(16))

_MARKS = (
    (STOP, ".!?…؟．"),
    (WIDE_STOP, "。！？｡।॥"),
    (CLOSER, ")]}\"'”’“»«）」』】"),
    (PAUSE, ";:；："),
    (COLON, ":："),
    (COMMA, ",，、"),
    (BULLET, "•◦▪■●○‣·-–—*+#"),
    (BRACKET, "([（"),
)
_WORDS = (
    # A full stop after one of these ends a sentence only if an opener follows.
    (
        ABBREVIATION,
        "mr mrs ms dr prof st jr sr hon messrs mme mlle sra vs cf viz al etc inc ltd co corp pvt "
        "bros fig figs eq eqs eqn eqns ref refs pat pats appl ser publ approx ca resp incl excl "
        "esp dept univ assn cir supp ct proc natl acad sci phys chem lett eng conf intl trans wt "
        "mol ie eg gov rep sen med misc cls adv mater bzw ggf vgl usw inkl zzgl sog evtl gem insb "
        "bspw ggfs einschl lit str ex",
    ),
    # These are ordinary words too, so they count only before a number.
    (
        BEFORE_NUMBER,
        "no nos nr art arts sec secs sect ss cl ch chap para paras pp vol vols tab ed app pub reg "
        "rev col pt rs ext tel min max abs ziff abb jan feb mar apr jun jul aug sep sept oct "
        "nov dec",
    ),
    (
        MONTH,
        "januar februar märz april mai juni juli august september oktober november dezember",
    ),
)
_OPENERS = frozenset(
    "The This These That Those There Then Thus However It In If We I They He She You As For When "
    "While Although Such Each An Our To On But Also Since Der Die Das Wir Sie Es".split()
)
_COUNTER = re.compile(r"\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}")
_BY_SPELLING: dict[str, int] = {}
for _cue, _spellings in (*_MARKS, *((cue, words.split()) for cue, words in _WORDS)):
    for _spelling in _spellings:
        _BY_SPELLING[_spelling] = _BY_SPELLING.get(_spelling, 0) | _cue


@lru_cache(maxsize=1 << 17)
def cues_of(form: str) -> int:
    cues = _BY_SPELLING.get(form.lower(), 0)
    if form[0].islower():
        cues |= LOWER
    elif form[0].isdigit():
        cues |= DIGIT
    elif form in _OPENERS:
        cues |= OPENER
    if form.isalpha():
        if len(form) > 2:
            cues |= WORD
        elif len(form) == 1 and (form.lower() != form.upper() or "\u0e00" <= form <= "\u0eff"):
            cues |= ABBREVIATION  # An initial, the end of "e.g." and "U.S.", or a Thai letter.
    if len(form) < 6 and _COUNTER.fullmatch(form):
        cues |= COUNTER
    return cues
