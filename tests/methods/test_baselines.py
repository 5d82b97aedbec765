import bm25s
import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import spans_of
from sklearn.feature_extraction.text import TfidfVectorizer

from likethis import Collection, Document, Error
from likethis.index.building import shard_of
from likethis.methods import METHODS
from likethis.methods.terms import terms_of

QUERY = "However, known valves leak, and known valves are costly."


def scores(collection, method, **settings):
    ranker = collection.learn(QUERY, method=method, settings=settings).learned.aspects[0].ranker
    return ranker.score(collection.index.shard)


def stems(shard):
    terms = terms_of(shard, "english", "keep")
    words = np.array(terms.stems)[terms.sequence]
    return [sentence.tolist() for sentence in np.split(words, terms.sentence_bounds[1:-1])]


def vectors(patents):
    vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True)
    return vectorizer, vectorizer.fit_transform(stems(patents.index.shard)).toarray()


def test_bm25_agrees_with_bm25s(patents):
    reference = bm25s.BM25(k1=1.2, b=0.6)
    reference.index(stems(patents.index.shard), show_progress=False)
    (query,) = stems(shard_of([Document("", QUERY)]))

    assert_allclose(scores(patents, "bm25", k1=1.2, b=0.6), reference.get_scores(query), rtol=1e-5)


def test_tfidf_agrees_with_scikit_learn(patents):
    vectorizer, sentences = vectors(patents)
    expected = sentences @ vectorizer.transform(stems(shard_of([Document("", QUERY)]))).toarray()[0]

    # The query's length also counts its words that the collection lacks.
    got = scores(patents, "tfidf", stop_words="keep")
    assert_allclose(got / got.max(), expected / expected.max())


def test_cosine_graph_agrees_with_a_dense_graph(patents):
    shard, (_, sentences) = patents.index.shard, vectors(patents)
    links = sentences @ sentences.T * (shard.document[:, None] == shard.document)
    np.fill_diagonal(links, 0)
    scale = np.maximum(links.sum(axis=1), 1e-12) ** -0.5
    system = np.eye(len(links)) - 0.8 * scale[:, None] * links * scale

    expected = np.linalg.solve(system, np.full(len(links), 0.2))
    assert_allclose(scores(patents, "cosine-graph", eta=0.8), expected, atol=1e-3)


def test_passage_hmm_returns_one_passage_with_its_gaps():
    filler = "The frame holds a wheel on an axle by two bolts. " * 60
    passage = "Known valves leak. It is so. Costly valves leak, however."
    collection = Collection([Document("a", f"{filler}Valves turn. {filler}{passage} {filler}")])

    (finding,) = collection.extract(QUERY, words=10, method="passage-hmm")

    assert [own.text for own in finding.passages] == [passage]


def test_lead_returns_the_first_words_and_random_follows_its_seed(patents):
    findings = patents.extract(QUERY, words=20, method="lead")

    assert {tuple(passage.start for passage in f.passages) for f in findings} == {(0,)}
    assert (scores(patents, "random", seed=1) != scores(patents, "random")).all()


def test_embedding_finds_a_paraphrase_and_needs_an_encoder():
    documents = [Document("a", "The lid is blue. Fluid escapes from the tap. We sell hats.")]

    (finding,) = Collection(documents).extract("The valve leaks.", words=1, method="embedding")

    assert finding.passages[0].text == "Fluid escapes from the tap."
    with pytest.raises(Error, match="needs an encoder"):
        Collection(documents, encoder="none").learn(QUERY, method="embedding")


@pytest.mark.parametrize("method", ["hybrid-topic", "bm25", "tfidf"])
def test_methods_find_problems_in_documents_that_gave_no_example(patents, method):
    problems = spans_of(patents, "problem")
    findings = {f.document: f for f in patents.extract(problems[:7], words=1, method=method)}

    right = [
        span.start <= findings[span.document].passages[0].start < span.end for span in problems[7:]
    ]
    assert np.mean(right) >= 0.5


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"default", "embedding"}))
@pytest.mark.parametrize("text", ["?! ...", "the of and. It is.", "喷嘴容易堵塞。盖子是蓝色的。"])
def test_text_without_usable_terms_still_gets_a_finding(method, text):
    papers = method in ("semantic-graph", "hybrid-topic", "lda", "plsa")
    for settings in ({}, {"variant": "printed"}) if papers else ({},):
        with np.errstate(invalid="raise", divide="raise"):
            (finding,) = Collection([Document("a", text)]).extract(
                "Of the.", words=1, method=method, settings=settings
            )
        assert np.isfinite(finding.passages[0].score)
