import numpy as np
import pytest
from samples import spans_of
from scipy.stats import beta

from likethis.workspace.estimates import Group, Tally, estimate


def test_a_finished_audit_gives_the_exact_figures_of_its_beginning(taught, patents):
    touched = {decision.document for decision in taught.decisions}
    before = [finding for finding in taught.extract() if finding.document not in touched]
    true = [span for span in spans_of(patents, "problem") if span.document not in touched]
    given = [(finding.document, passage) for finding in before for passage in finding.passages]
    meet = np.array(
        [[s.document == d and s.start < p.end and p.start < s.end for s in true] for d, p in given]
    )
    taught.begin_audit("problem", seed=1)
    read = []
    while (audit := taught.audit("problem")).next:
        read.append(audit.next)
        for span in true:
            if span.document == audit.next:
                taught.highlight(span.document, span.start, span.end, "problem")
        taught.mark_complete(audit.next, "problem")
    assert sorted(read) == sorted(finding.document for finding in before)
    assert audit.absent.size == sum(finding.status == "absent" for finding in before) > 0
    assert audit.precision == pytest.approx([meet.any(axis=1).mean()] * 3)
    assert audit.missed == pytest.approx([1 - meet.any(axis=0).mean()] * 3)


def test_with_one_passage_a_document_the_interval_is_jeffreys():
    tallies = [Tally(right=1, caught=1)] * 14 + [Tally(wrong=1)] * 6
    precision, missed = estimate(Group(10**6, tallies), Group(500, []))
    assert precision == pytest.approx([0.7, *beta(14.5, 6.5).interval(0.95)], abs=0.015)
    assert missed is None  # No absent document has been read.


def test_intervals_cover_the_truth_when_errors_come_in_clusters():
    random = np.random.default_rng(0)
    sizes = 1 + random.poisson(2, 300)
    right = random.binomial(sizes, random.beta(0.7, 0.4, 300))
    suggested = np.column_stack([right, sizes - right, right, random.poisson(0.4, 300)])
    absent = np.outer(random.poisson(0.15, 900), [0, 0, 0, 1])
    total = suggested.sum(axis=0) + absent.sum(axis=0)
    truth = total[0] / total[:2].sum(), total[3] / total[2:].sum()
    covered, widths = [], []
    for _ in range(60):
        groups = [
            Group(len(own), [Tally(*row) for row in random.permutation(own)[:20]])
            for own in (suggested, absent)
        ]
        figures = estimate(*groups)
        covered.append([e.low <= true <= e.high for e, true in zip(figures, truth, strict=True)])
        widths += [figure.high - figure.low for figure in figures]
    assert np.mean(covered, axis=0).min() >= 0.88 and np.mean(widths) < 0.4
