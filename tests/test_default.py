"""The default method: its kernels against obvious versions, and what it must get right."""

import random

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import EXAMPLES, spans_of

from likethis import Collection, Document, Span
from likethis.methods.default.context import Fading
from likethis.methods.default.queries import Background
from likethis.methods.default.terms import lexicon_of, terms_of


def returned(findings):
    return {f.document: " ".join(passage.text for passage in f.passages) for f in findings}


def test_fading_sums_agree_with_a_loop():
    generator = np.random.default_rng(0)
    values, weight = generator.normal(size=(2, 60)).astype(np.float32) ** [[1], [2]]
    link = generator.choice([0, 0.4, 0.7], 60, p=[0.05, 0.25, 0.7])

    def mean(at, others):
        reach = np.array([link[min(at, j) + 1 : max(at, j) + 1].prod() for j in others])
        return (reach * weight[others]) @ values[others] / (reach @ weight[others] + 2)

    before, after = Fading(link, 0.7, weight).sides(values)

    assert_allclose(before, [mean(i, np.arange(max(i - 15, 0), i)) for i in range(60)], atol=1e-5)
    assert_allclose(
        after, [mean(i, np.arange(i + 1, min(i + 16, 60))) for i in range(60)], atol=1e-5
    )


def test_each_sentence_has_its_distinct_words_and_pairs(patents):
    shard = patents.index.shard
    has = terms_of(shard, lexicon_of(shard)).has

    for sentence in range(shard.n_sentences):
        tokens = shard.tokens[slice(*shard.sentence_bounds[sentence : sentence + 2])]
        stems = [
            "0" if (word := shard.vocabulary[token]).isdigit() else word[:6] for token in tokens
        ]
        columns = has[[sentence]].indices
        assert set(columns[columns < len(shard.vocabulary)]) == set(tokens)
        assert len(columns) == len(set(tokens)) + len(set(zip(["^", *stems], stems, strict=False)))


def test_likeness_in_meaning_agrees_with_sentence_vectors(patents):
    background = Background(patents.index)
    sentences, meaning = background.all, background.meaning
    by_piece = (sentences.terms.has[:, : sentences.pieces.shape[0]] @ sentences.pieces).toarray()
    vectors = (by_piece * meaning.emphasis) @ patents.index.encoder.piece_vectors
    vectors = vectors * sentences.terms.scale[:, None] - meaning.mean
    weights = np.zeros(len(vectors), np.float32)
    weights[[2, 14]] = 1
    expected = vectors @ meaning.metric @ vectors[[2, 14]].mean(axis=0)

    scores = sentences.score(background.by_meaning(background.centre(sentences, weights)))

    assert_allclose(scores, (expected - expected.mean()) / expected.std(), atol=1e-3)


@pytest.mark.parametrize("encoder", [None, "none"])
def test_three_examples_find_each_patents_problem(patents, encoder):
    found = returned(Collection(patents, encoder=encoder).extract(EXAMPLES / "problem.txt"))
    hits = [
        patents[span.document].text[span.start : span.start + 30] in found[span.document]
        for span in spans_of(patents, "problem")
    ]

    assert sum(hits) >= 9
    assert not any("FIG." in text or "comprising" in text for text in found.values())


def test_a_patent_that_states_no_problem_is_absent():
    findings = Collection.read(EXAMPLES / "patents").extract(EXAMPLES / "problem.txt")
    (lantern,) = (finding for finding in findings if "lantern" in finding.document)

    assert lantern.status == "absent"
    assert lantern.nearest.score < max(finding.score for finding in findings)


def test_one_document_is_enough(patents):
    book = Document("book", "\n\n".join(document.text for document in patents))
    problems = [patents[s.document].text[s.start : s.end] for s in spans_of(patents, "problem")]

    (finding,) = Collection([book]).extract(problems[:4])

    text = " ".join(passage.text for passage in finding.passages)
    assert sum(problem[:30] in text for problem in problems[4:]) >= 3
    assert len(text) < 0.35 * len(book.text)


def reviews():
    """Each judges two things. The truth is whether it likes the battery, if it says."""
    generator = random.Random(1)
    words = {
        True: "great excellent fantastic superb amazing good".split(),
        False: "terrible awful poor disappointing horrible bad".split(),
    }
    frames = ["The {} is {}.", "I found the {} really {}.", "Its {} seems {} to me."]
    asides = ["I bought it in May.", "My son uses it for school.", "It arrived on Tuesday."]
    documents, truth = [], {}
    for number in range(150):
        sentences = [generator.choice(asides)]
        for thing in generator.sample("battery screen keyboard speaker trackpad".split(), 2):
            likes, negated = generator.random() < 0.5, generator.random() < 0.2
            verdict = "not " * negated + generator.choice(words[likes != negated])
            sentences.append(generator.choice(frames).format(thing, verdict))
            if thing == "battery":
                truth[str(number)] = likes
        generator.shuffle(sentences)
        documents.append(Document(str(number), " ".join(sentences)))
    return Collection(documents), truth


@pytest.mark.parametrize(
    ("likes", "examples"),
    [
        (False, ["Bad battery.", "The battery is dreadful.", "I hate how the battery drains."]),
        (True, ["Great battery.", "The battery is brilliant.", "I love how the battery lasts."]),
    ],
)
def test_praise_is_told_from_complaint(likes, examples):
    collection, truth = reviews()
    found = returned(collection.extract(examples))

    def share_returned(tone):
        return np.mean(["battery" in found[id_] for id_, own in truth.items() if own == tone])

    assert share_returned(likes) > 0.6
    assert share_returned(not likes) < 0.1


CONTRACTS = {
    "German": (
        " ",
        [
            "Der Vertrag kann mit einer Frist von drei Monaten gekündigt werden.",
            "Jede Partei darf den Vertrag aus wichtigem Grund fristlos kündigen.",
            "Die Kündigung des Vertrags bedarf der Schriftform und einer Frist.",
            "Der Kunde kann jederzeit zum Monatsende schriftlich kündigen.",
        ],
        [
            "Die Vergütung ist binnen dreißig Tagen auf unser Konto zu zahlen.",
            "Wir liefern die Ware an die angegebene Anschrift.",
            "Es gilt deutsches Recht, und Gerichtsstand ist Berlin.",
            "Personenbezogene Daten speichern wir nur, solange es nötig ist.",
            "Für leichte Fahrlässigkeit haften wir nicht.",
        ],
    ),
    "Chinese": (
        "",
        [
            "任何一方可以提前三十日书面通知对方解除本合同。",
            "乙方严重违约的，甲方有权立即解除合同。",
            "经双方协商一致，可以提前解除本合同。",
            "一方破产时，另一方可以书面通知解除合同。",
        ],
        [
            "买方应在收到发票后十日内支付全部货款。",
            "卖方负责将货物运送到指定仓库。",
            "争议应提交北京仲裁委员会仲裁。",
            "产品的保修期为十二个月。",
            "未经许可不得泄露商业秘密。",
        ],
    ),
}


@pytest.mark.parametrize("language", CONTRACTS)
def test_other_languages_need_no_setting(language):
    space, endings, others = CONTRACTS[language]
    generator = random.Random(0)
    documents = []
    for number in range(12):
        clauses = generator.sample(others, 4)
        clauses.insert(generator.randrange(5), endings[number % 4])
        documents.append(Document(str(number), space.join(clauses)))

    found = returned(Collection(documents).extract(endings[:2], words=3))

    assert [found[str(number)] for number in range(12)] == endings * 3


def test_a_counter_example_lowers_what_is_like_it(patents):
    def claims_score(**more):
        model = patents.learn(spans_of(patents, "solution", 4), **more)
        (log_odds,), shard = model.learned.log_odds(patents.index.shard), patents.index.shard
        claims = shard.document_bounds[5:] - 1
        return log_odds[claims].mean() - log_odds.mean()

    unlike = [Span(d.id, d.text.rindex("\n") + 1, len(d.text)) for d in patents.documents[:4]]

    assert claims_score(unlike=unlike) < claims_score() - 0.1
