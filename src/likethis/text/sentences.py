"""Find sentences, paragraphs, headings and lists in tokens.

Every rule looks only at a few tokens or lines nearby, so time is linear, and a bracket or quote
that is never closed does no harm.
"""

from dataclasses import dataclass

import numpy as np

from likethis.text import cues as cue
from likethis.text.arrays import Bools, Ints, owners
from likethis.text.tokens import Tokens

LONGEST_SENTENCE = 160  # Tokens. A longer one is cut at its best pause.
_SHORTEST_CUT = 40
_WIDEST_WRAP = 130  # Characters. A longer line was not wrapped, so its end is meant.
_LONGEST_HEADING = 12  # Words.
_PADDING = 4
_ENDS = cue.STOP | cue.WIDE_STOP


@dataclass(frozen=True, slots=True)
class Sentences:
    """Sentence i is the tokens `bounds[i]:bounds[i + 1]`."""

    bounds: Ints
    words: Ints
    opens_paragraph: Bools
    heading: Bools
    lead_in: Ints  # For a list item, how many sentences back its lead-in is; otherwise 0.


class _Cues:
    """Tests on the tokens at given places, which may lie a little past either end."""

    def __init__(self, tokens: Tokens) -> None:
        by_form = np.fromiter(map(cue.cues_of, tokens.forms), np.uint16, len(tokens.forms))
        self.flags = np.r_[by_form[tokens.form], np.zeros(_PADDING, np.uint16)]
        self.spaced = np.r_[tokens.spaced, np.ones(_PADDING, bool)]
        self.unspaced_script = np.r_[tokens.unspaced_script, np.zeros(_PADDING, bool)]

    def has(self, places: Ints, flag: int) -> Bools:
        return np.asarray(self.flags[places] & flag != 0)

    def joined(self, places: Ints, flag: int) -> Bools:
        return np.asarray(self.has(places, flag) & ~self.spaced[places])

    def ends_before(self, places: Ints, flag: int) -> Bools:
        """The token before is such a mark, perhaps inside a closing quote or bracket."""
        inside = self.joined(places - 1, cue.CLOSER) & self.has(places - 2, flag)
        return self.has(places - 1, flag) | inside

    def item_at(self, places: Ints) -> Bools:
        """A bullet, or a counter such as "(a)", "a)" or "1." followed by a space."""
        counter = places + (self.has(places, cue.BRACKET) & ~self.spaced[places + 1])
        counted = self.has(counter, cue.COUNTER) & self.joined(counter + 1, cue.CLOSER | cue.STOP)
        bullet = self.has(places, cue.BULLET) & self.spaced[places + 1]
        return np.asarray(bullet | (counted & self.spaced[counter + 2]))


def split(tokens: Tokens, document_starts: Ints, forced: Ints) -> Sentences:
    """Documents start at the tokens `document_starts`; paragraphs also at the tokens `forced`."""
    size = len(tokens.form)
    cues = _Cues(tokens)
    opens_document = np.zeros(size + _PADDING, bool)
    opens_document[document_starts] = opens_document[0] = opens_document[size] = True
    opens_sentence, opens_paragraph = opens_document.copy(), opens_document.copy()
    opens_sentence[forced] = opens_paragraph[forced] = True

    line_starts, paragraph_starts = _meant_line_breaks(tokens, cues, opens_document)
    opens_sentence[line_starts] = opens_paragraph[paragraph_starts] = True
    opens_sentence[_after_stops(cues, opens_sentence, opens_document)] = True
    opens_sentence[_cuts_in_long_sentences(cues, np.flatnonzero(opens_sentence[: size + 1]))] = True

    bounds = np.flatnonzero(opens_sentence[: size + 1])
    first, after = bounds[:-1], bounds[1:]
    opens_word = tokens.spaced | tokens.unspaced_script | opens_sentence[:size]
    words = np.add.reduceat(opens_word, first, dtype=np.int32)
    heading = (
        (words <= _LONGEST_HEADING)
        & opens_paragraph[first]
        & np.r_[tokens.newlines, 0][after].astype(bool)
        & ~opens_document[after]
        & ~cues.ends_before(after, _ENDS | cue.PAUSE | cue.COMMA)
        & ~cues.has(first, cue.LOWER | cue.BULLET)
    )
    lead_in = _lead_ins(cues, first, opens_document[first], opens_paragraph[first])
    return Sentences(bounds, words, opens_paragraph[first], heading & (lead_in == 0), lead_in)


def _meant_line_breaks(tokens: Tokens, cues: _Cues, opens_document: Bools) -> tuple[Ints, Ints]:
    """Line breaks that start a sentence, and those that start a paragraph; the rest is wrapping."""
    lines = np.flatnonzero((tokens.newlines > 0) | opens_document[: len(tokens.form)])
    if len(lines) < 2:
        return lines, lines
    width = tokens.end[np.r_[lines[1:], len(tokens.form)] - 1] - tokens.start[lines]
    at, before = lines[1:], width[:-1]
    earlier = np.where(opens_document[lines[:-1]], 0, np.r_[0, width[:-2]])
    usual = np.clip(np.maximum(earlier, width[1:]), 50, 100)
    left_room = before + (tokens.end[at] - tokens.start[at]) < 0.75 * usual
    full_stop, pause = cues.ends_before(at, _ENDS), cues.ends_before(at, cue.PAUSE)
    item = cues.item_at(at)
    runs_on = cues.has(at, cue.LOWER) & ~item & ~full_stop & ~pause
    chosen = (left_room & ~tokens.unspaced_script[at - 1]) | (before > _WIDEST_WRAP)
    chosen |= tokens.unspaced_script[at - 1] & (before < 0.6 * np.minimum(usual, width[1:]))
    blank = tokens.newlines[at] > 1
    # A page break can put a blank line in the middle of a sentence.
    paragraph = (blank & ~(runs_on & ~left_room)) | (
        chosen & ~runs_on & ~cues.has(at - 1, cue.COMMA)
    )
    sentence = paragraph | (item & (full_stop | pause | cues.has(at, cue.BULLET)))
    return at[sentence], at[paragraph]


def _after_stops(cues: _Cues, opens_sentence: Bools, opens_document: Bools) -> Ints:
    stop = np.flatnonzero(cues.flags & _ENDS)
    after = stop + 1
    for _ in range(2):
        after += cues.joined(after, cue.CLOSER)
    before = np.where(opens_document[stop], -1, stop - 1)  # The padding, not another document.
    attached = ~cues.spaced[stop] & (after == stop + 1)
    shortened = attached & (
        cues.has(before, cue.ABBREVIATION)
        | (
            cues.has(before, cue.BEFORE_NUMBER)
            & cues.has(after, cue.DIGIT | cue.BRACKET | cue.LOWER)
        )
        | (cues.has(before, cue.DIGIT) & cues.has(after, cue.MONTH))
    )
    # Dots lead to a page number.
    shortened |= cues.has(before, cue.STOP) & cues.has(stop + 1, cue.DIGIT)
    # People who type in lower case still end their sentences.
    lower = cues.has(after, cue.LOWER) & ~(attached & cues.has(before, cue.WORD))
    opener = cues.has(after, cue.OPENER) & ~cues.joined(after + 1, cue.STOP)
    ends = np.where(
        cues.spaced[after],
        opener | ~(shortened | lower),
        opener & cues.has(before, cue.WORD),
    )
    needs_no_space = cues.unspaced_script[after] | (
        cues.unspaced_script[before] & ~cues.has(after, cue.LOWER | cue.DIGIT)
    )
    ends |= cues.has(stop, cue.WIDE_STOP) | (needs_no_space & ~shortened)
    ends &= ~cues.has(after, _ENDS | cue.COMMA | cue.PAUSE)

    # A number such as "3." or "3.1." belongs to the sentence that it opens.
    opens = opens_sentence.copy()
    opens[after[ends]] = True
    number = before.copy()
    for _ in range(3):
        number -= 2 * (~cues.spaced[number] & cues.joined(number - 1, cue.STOP))
    return after[ends & ~(cues.has(before, cue.COUNTER) & opens[number])]


def _cuts_in_long_sentences(cues: _Cues, bounds: Ints) -> list[int]:
    cuts = []
    for sentence in np.flatnonzero(np.diff(bounds) > LONGEST_SENTENCE):
        start, end = bounds[sentence], bounds[sentence + 1]
        while end - start > LONGEST_SENTENCE:
            last = min(start + LONGEST_SENTENCE, end - _SHORTEST_CUT)
            places = np.arange(last, start + _SHORTEST_CUT, -1)
            merit = 4 * cues.has(places - 1, cue.PAUSE) + 2 * cues.has(places - 1, cue.COMMA)
            start = places[np.argmax(merit + 5 * cues.spaced[places])]
            cuts.append(int(start))
    return cuts


def _lead_ins(cues: _Cues, first: Ints, opens_document: Bools, opens_paragraph: Bools) -> Ints:
    item = cues.item_at(first) & ~opens_document
    opens_list = item & cues.has(first - 1, cue.COLON)
    breaks_off = opens_document | (opens_paragraph & ~item)
    run_starts = np.flatnonzero(opens_list | breaks_off)
    run_start = run_starts[owners(np.r_[run_starts, len(first)])]
    return np.where(item & opens_list[run_start], np.arange(len(first)) - run_start + 1, 0)
