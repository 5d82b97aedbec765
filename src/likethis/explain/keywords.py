"""Make keywords readable in Chinese and Japanese, where a token is a single character."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

_KANJI_OR_KATAKANA = "[\u30a1-\u30fa\u30fc\u3400-\u9fff]"
_LONGEST = 6
_USUAL = 0.6  # A neighbour belongs to the word if it stands by this share of its uses.
_PASSAGES = 500


def whole_words(keywords: Sequence[str], passages: Iterable[str]) -> list[str]:
    """Grow each such character into the run that it usually stands in. Other keywords stay."""
    if not any(re.fullmatch(_KANJI_OR_KATAKANA, keyword) for keyword in keywords):
        return list(keywords)
    text = "\n".join(islice(passages, _PASSAGES))
    grown = [_grown(k, text) if re.fullmatch(_KANJI_OR_KATAKANA, k) else k for k in keywords]
    # A lone hiragana is a particle or an ending.
    return [word for word in dict.fromkeys(grown) if not re.fullmatch("[\u3041-\u309f]", word)]


def _grown(word: str, text: str) -> str:
    while len(word) < _LONGEST:
        longer = Counter(re.findall(word + _KANJI_OR_KATAKANA, text))
        longer.update(re.findall(_KANJI_OR_KATAKANA + word, text))
        best, uses = max(longer.items(), key=lambda item: item[1], default=("", 0))
        if uses < max(2, _USUAL * text.count(word)):
            break
        word = best
    return word
