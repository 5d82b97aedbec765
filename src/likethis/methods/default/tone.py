"""Praise or complaint. "Great battery" and "bad battery" share their subject, and word vectors put
opposites side by side, so tone is read apart from wording.

It counts only as far as the examples agree in it.
"""

from dataclasses import dataclass

import numpy as np

from likethis.index.examples import Examples
from likethis.index.shard import Shard
from likethis.text.arrays import Floats, Ints, reduce_groups

_PRAISE = """
    good great excellent amazing awesome fantastic wonderful superb brilliant outstanding perfect
    perfectly love loved loves lovely best nice beautiful beautifully impressive impressed pleased
    happy glad satisfied delighted enjoy enjoyed enjoyable recommend recommended terrific incredible
    fabulous exceptional flawless flawlessly gorgeous stunning reliable comfortable convenient easy
    sturdy smooth crisp fast quick responsive friendly helpful pleasant delicious tasty decent solid
    favorite favourite worth elegant intuitive durable spotless courteous convincing
    gut gute guter gutes toll tolle toller super prima hervorragend ausgezeichnet zufrieden perfekt
    bon bonne excellente parfait génial bueno buena excelente perfecto genial ottimo ottima
    好 棒 赞 优
"""
_COMPLAINT = """
    bad terrible awful horrible dreadful poor poorly worst worse lousy useless hate hated hates
    disappointing disappointed disappointment annoying frustrating frustrated unhappy unacceptable
    pathetic atrocious abysmal appalling rubbish garbage junk crap crappy sucks mediocre subpar
    broken broke defective faulty flimsy unreliable uncomfortable unusable unresponsive slow
    sluggish laggy weak noisy ugly dirty rude unhelpful overpriced waste regret avoid fails failed
    dies died dead drains crashes crashed freezes froze overheats problem problems trouble
    complaint complaints difficult confusing bland stale disgusting unconvincing
    schlecht schlechte schlechter schlechtes furchtbar schrecklich enttäuscht enttäuschend kaputt
    miserabel mauvais mauvaise nul déçu décevant malo mala pésimo pésima pessimo pessima
    差 坏 烂 糟
"""
_TONE = dict.fromkeys(_PRAISE.split(), 1) | dict.fromkeys(_COMPLAINT.split(), -1)
# "t" is what is left of "isn't" and "don't".
_NEGATIONS = frozenset(
    "not no never t cannot hardly without nothing nicht kein keine pas 不 没".split()
)
_CLAUSE_ENDS = frozenset(", ; : . ! ? - but and aber und mais pero".split())
_NEGATION_REACH = 3  # Tokens.
_WORTH = 1.3  # Log odds, for each unit of the examples' lean.


@dataclass(frozen=True)
class Tone:
    """What praise and complaint each add to a sentence's log odds."""

    praise: float
    complaint: float

    def score(self, shard: Shard) -> Floats | float:
        if not (self.praise or self.complaint):
            return 0.0
        return np.array([self.complaint, 0, self.praise], np.float32)[_tones(shard) + 1]


def tone_of(examples: Examples, collection: Shard) -> Tone:
    """The examples' lean is how far they stand out in one tone; the other tone is then against."""
    tones = _tones(examples.shard)
    own = np.sign([tones[example].sum() for example in examples.like])
    praise, complaint = int(np.sum(own > 0)), int(np.sum(own < 0))
    agreement = (praise - complaint) / len(own)
    if abs(agreement) < 0.4:
        return Tone(0.0, 0.0)
    # Where most sentences praise, examples that do may do so by chance.
    side, everywhere = np.sign(agreement), np.bincount(_tones(collection) + 1, minlength=3) + 5
    usual = max(side * np.log(everywhere[2] / everywhere[0]), 0)
    lean = side * max(abs(np.log((praise + 0.5) / (complaint + 0.5))) - usual, 0) * agreement**2
    # The same tone says little: wording has counted it, and any subject can be complained of.
    same, against = 0.4 * _WORTH * float(abs(lean)), -_WORTH * float(abs(lean))
    return Tone(same, against) if lean > 0 else Tone(against, same)


def _tones(shard: Shard) -> Ints:
    """For each sentence: 1 for praise, -1 for complaint, or 0."""

    def build() -> Ints:
        words, tokens = shard.vocabulary, shard.tokens
        tone = np.array([_TONE.get(word, 0) for word in words], np.int8).take(tokens)
        negates = np.array([word in _NEGATIONS for word in words], bool)
        ends_clause = np.array([word in _CLAUSE_ENDS for word in words], bool)
        toned = np.flatnonzero(tone)
        opening = shard.sentence_bounds[np.searchsorted(shard.sentence_bounds, toned, "right") - 1]
        in_clause, negated = np.ones(len(toned), bool), np.zeros(len(toned), bool)
        for back in range(1, _NEGATION_REACH + 1):
            before = tokens.take(toned - back, mode="clip")
            in_clause &= (toned - back >= opening) & ~ends_clause[before]
            negated |= in_clause & negates[before]
        tone[toned[negated]] *= -1
        return np.asarray(np.sign(reduce_groups(np.add, tone, shard.sentence_bounds)))

    return shard.derived("tones", build)
