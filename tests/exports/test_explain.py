"""Reasons, cue words, themes and wordings."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from samples import spans_of

from likethis import Collection, Document
from likethis.core.errors import UsageError
from likethis.core.findings import Passage
from likethis.explain.why import Explainer
from likethis.index.encoder import DEFAULT_ENCODER

CLAUSE = (
    "The Licensee may terminate this revocable licence at any time by giving thirty (30) days of "
    "written notice to the other party at the address that is stated above, and shall not then "
    "owe a fee of 1.5 percent for the rest of the term, but shall return the software."
)


@pytest.fixture
def each_a_passage(findings_with):
    def make(texts, **options):
        documents = [Document(str(number), text) for number, text in enumerate(texts)]
        return findings_with(documents, {"a": {d.id: [d.text] for d in documents}}, **options)

    return make


@pytest.mark.parametrize("method", ["default", "bm25", "lead"])
def test_every_method_is_explained_within_its_passages(patents, method):
    findings = patents.extract(spans_of(patents, "problem", 4), words=40, method=method)
    examples = findings.model.learned.aspects[0].like
    with_words = 0
    for finding in findings:
        for passage, why in zip(finding.passages, findings.why(finding), strict=True):
            edges = [passage.start, *(edge for word in why.words for edge in word), passage.end]
            assert edges == sorted(edges)
            assert why.example in examples
            with_words += bool(why.words)
    assert with_words >= 8
    assert not {"the", "of", ","} & set(cues := findings.cue_words()["problem"])
    assert len(cues) > 5


def test_shared_rare_words_count_and_the_nearest_example_is_named(each_a_passage):
    like = {"a": ["The hinge squeaks.", "The nozzles clog with ink."]}
    findings = each_a_passage(["Then the nozzle clogged.", "It rains."], like=like)
    (clogged,), (rains,) = map(findings.why, findings)
    assert (clogged.terms, clogged.words) == (("nozzle", "clogged"), ((9, 15), (16, 23)))
    assert clogged.example == "The nozzles clog with ink."
    assert (rains.words, rains.example) == ((), None)


def test_with_an_encoder_the_nearest_example_needs_no_shared_word(each_a_passage):
    like = {"a": ["Shipping was late.", "The display is dim.", "It costs too much."]}
    texts = ["A dark screen.", "An expensive price.", "Slow delivery."]
    findings = each_a_passage(texts, like=like, encoder=DEFAULT_ENCODER)
    assert [like["a"].index(findings.why(finding)[0].example) for finding in findings] == [1, 2, 0]


def test_a_ranker_with_token_weights_speaks_for_itself():
    class Ranker:
        def token_weights(self, shard):
            weights = {"however": 2.0, "the": 3.0, "clogs": -1.0}
            return np.array([weights.get(word, 0.0) for word in shard.vocabulary])[shard.tokens]

    texts = ["Unrelated.", "However, so. The nozzle, however, clogs."]
    collection = Collection([Document(t, t) for t in texts], encoder="none")
    (aspect,) = collection.learn(["The nozzle clogs."], method="bm25").learned.aspects
    explainer = Explainer(replace(aspect, ranker=Ranker()), collection.index)
    (why,) = explainer.why([Passage(13, 40, texts[1][13:40], 1)])
    assert why.words == ((25, 32),)
    assert explainer.cue_words() == ["however"]


@pytest.mark.parametrize("encoder", ["none", DEFAULT_ENCODER])
def test_themes_gather_passages_by_subject(each_a_passage, encoder):
    faults = {
        "battery": ["battery drains overnight", "battery loses its charge", "battery swells"],
        "screen": ["screen flickers", "screen has dead pixels"],
        "keyboard": ["keyboard sticks"],
    }
    frames = ["The {}.", "I hate that the {}.", "Terrible: my {}!", "Also, its {} a lot."]
    texts = [
        frame.format(fault) for own in faults.values() for fault, frame in product(own, frames)
    ]
    themes = each_a_passage(texts, encoder=encoder).themes()["a"]
    assert [theme.documents for theme in themes] == [12, 8, 4]
    for theme, subject in zip(themes, faults, strict=True):
        assert subject in theme.name
        assert all(subject in member.passage.text for member in theme.members)


def test_long_passages_that_share_most_words_still_have_themes(each_a_passage):
    random = np.random.default_rng(0)
    common = [f"{a}{b}ing" for a, b in product("bcdfg", "aeiou")]
    subjects = ["nozzle ink printhead", "tumor antibody cell", "packet router network"]
    texts = [" ".join([*random.choice(common, 22, False), own]) for own in subjects * 8]
    themes = each_a_passage(texts).themes()["a"]
    assert {frozenset(t.keywords[:3]) for t in themes} == {frozenset(s.split()) for s in subjects}


def test_a_theme_is_not_named_after_one_documents_parties(findings_with):
    own = [f"Acme grants Zenith a licence for {thing}." for thing in "maps art code film".split()]
    quotes = {"long": own, "b": ["We grant a licence to copy."], "c": ["A licence is granted."]}
    documents = [Document(id_, " ".join(texts)) for id_, texts in quotes.items()]
    (theme,) = findings_with(documents, {"a": quotes}).themes(1)["a"]
    assert set(theme.keywords) == {"licence", "grants"}


def test_every_passage_is_in_one_theme_and_documents_count_once(patents):
    findings = patents.extract(spans_of(patents, "problem", 4), words=60)
    passages = [(f.document, passage) for f in findings for passage in f.passages]
    for most in (None, 1, 500):
        themes = findings.themes(most)["problem"]
        members = [member for theme in themes for member in theme.members]
        assert (len(members), set(members)) == (len(passages), set(passages))
        assert all(t.documents == len({m.document for m in t.members}) for t in themes)
    with pytest.raises(UsageError):
        findings.themes(0)


def test_near_identical_wordings_are_grouped_and_show_what_varies(each_a_passage):
    texts = [
        CLAUSE,
        CLAUSE.upper(),
        CLAUSE.replace(", ", "\n"),
        CLAUSE.replace("Licensee", "Buyer"),
    ]
    (wording,) = [w for theme in each_a_passage(texts).themes()["a"] for w in theme.wordings]
    assert (wording.text, wording.documents, wording.varies) == (CLAUSE, 4, ["licensee", "buyer"])


@pytest.mark.parametrize(
    "changed",
    [
        CLAUSE.replace("(30)", "(60)"),
        CLAUSE.replace("thirty", "sixty"),
        CLAUSE.replace("days", "months"),
        CLAUSE.replace("1.5", "1,5"),
        CLAUSE.replace("may", "may not"),
        CLAUSE.replace("shall not", "shall"),
        CLAUSE.replace("shall not", "shall").replace("shall return", "shall not return"),
        CLAUSE.replace("revocable", "irrevocable"),
    ],
    ids=["digits", "number", "unit", "decimal", "added", "dropped", "moved", "prefix"],
)
def test_a_changed_number_or_negation_is_another_wording(each_a_passage, changed):
    themes = each_a_passage([CLAUSE, changed, CLAUSE, changed]).themes()["a"]
    wordings = [(w.text, w.documents) for theme in themes for w in theme.wordings]
    assert sorted(wordings) == sorted([(CLAUSE, 2), (changed, 2)])


@pytest.mark.parametrize(
    ("subjects", "frames"),
    [
        (["电池", "屏幕"], ["{}很差。", "我讨厌{}。", "这个{}坏了。", "{}不行。", "新{}有问题。"]),
        (
            ["バッテリー", "画面"],
            ["{}が悪い。", "この{}は嫌だ。", "{}も壊れた。", "{}に不満。", "{}だめ。"],
        ),
    ],
)
def test_keywords_are_whole_words_in_scripts_without_spaces(subjects, frames):
    for subject in subjects:
        texts = [frame.format(subject) for frame in frames]
        reviews = Collection([Document(text, text) for text in texts], encoder="none")
        (themes,) = reviews.extract(texts[0], words=50).themes(most=1).values()

        assert themes[0].keywords[0] == subject
