import pytest

from likethis import Block, Collection, Document, Finding, Findings
from likethis.core.citations import Citer
from likethis.selection.select import Amount

TERM = "Either party may terminate this agreement on thirty days' notice."
LAW = "This agreement is governed by the laws of Ireland."


@pytest.fixture(scope="session")
def findings_with():
    """Findings whose passages are given, so that no test depends on what a method would choose.

    `quotes` maps an aspect and a document's id to its passages' texts, with or without scores.
    """

    def finding(document, aspect, quotes):
        about, cite = (document.id, document.title, aspect), Citer(document)
        passages = []
        for quote in quotes:
            text, score = (quote, 0.9) if isinstance(quote, str) else quote
            start = document.text.index(text)
            passages.append(cite.passage(start, start + len(text), score))
        if passages:
            status = "found" if max(p.score for p in passages) > 0.35 else "unsure"
            return Finding(*about, status, tuple(passages))
        if document.lost:
            return Finding(*about, "unreadable", reason=document.lost)
        return Finding(*about, "absent", nearest=cite.passage(0, len(document.text), 0.01))

    def make(documents, quotes, like=None, encoder="none"):
        is_read = isinstance(documents, Collection)
        collection = documents if is_read else Collection(documents, encoder=encoder)
        model = collection.learn(like or {aspect: [TERM] for aspect in quotes}, method="bm25")
        found = [
            finding(document, aspect, own.get(document.id, []))
            for document in collection
            for aspect, own in quotes.items()
        ]
        return Findings(found, collection, model, Amount())

    return make


@pytest.fixture(scope="session")
def contracts(findings_with):
    """Every status, with citations and the source's own columns."""
    lease = f"Rent is due monthly.\n\n{TERM} Keys are returned.\n\n{LAW}"
    blocks = [Block("page", 0, 22, "1"), Block("page", 22, len(lease), "2")]
    blocks.append(Block("section", 22, lease.index(LAW), "Termination"))
    doubtful = "Supply ends when the stock runs out."
    documents = [
        Document("nda", "Secrets are kept for ever.", metadata={"year": 2019, "status": "draft"}),
        Document("lease", lease, "Shop lease", blocks=blocks, metadata={"year": 2021}),
        Document("supply", f"Goods are sold. {doubtful}", metadata={"year": 2021}),
        Document("scan", "", lost="scan.pdf has no text.", metadata={"year": 2021}),
    ]
    quotes = {"term": {"lease": [TERM], "supply": [(doubtful, 0.2)]}, "law": {"lease": [LAW]}}
    like = {
        "term": ["Supply ends at once.", "The tenant may terminate on written notice."],
        "law": ["It is governed by French law."],
    }
    return findings_with(documents, quotes, like)


@pytest.fixture(scope="session")
def awkward(findings_with):
    """Text that a program could take for a formula or markup, in every place that holds text."""
    texts = [
        "=SUM(A1:A9) is what it typed",
        "+1 for the battery",
        "- a list item, or a sum",
        "@home it works",
        "<script>document.title = 'run'</script> <img src=x onerror=alert(1)> <!-- &amp;",
        "<r>a run & its end</r>",
        "{=array}",
        "1. *not* [a link](x) | `nor` # _this_ \\ $x$ $data",
        "bell \x07 escape \x1b[31m red",
        "nul \x00 and half \ud83d a pair",
        "电池不耐用，屏幕很暗。",
        "the nozzle 👩‍👩‍👧 clogs in the cafe\u0301",
    ]
    before = "😀 e\u0301\r\nFirst.\r\n"
    documents = [
        Document(f"={n}<b>", f"{before}{text} Last.", text, metadata={"=note<i>": text})
        for n, text in enumerate(texts)
    ]
    quotes = {"=a<u>": {d.id: [text] for d, text in zip(documents, texts, strict=True)}}
    return findings_with(documents, quotes, {"=a<u>": ["The nozzle clogs.", texts[4]]})
