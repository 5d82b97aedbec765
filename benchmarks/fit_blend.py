"""Fit the default method's blend on labelled corpora, and write it as JSON.

    python benchmarks/fit_blend.py CORPUS.jsonl.gz... -o src/likethis/methods/default/blend.json

The result ships in the package, so give only corpora whose licence allows that.
"""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from blend_tasks import Task, tasks_of
from scipy.optimize import minimize
from scipy.special import expit

from likethis import Collection
from likethis.methods.default.blend import Blend

# With more traits than these, the share is fitted to the corpora and fails on others.
SHARE_TRAITS = (
    "own content",
    "own mean rank",
    "example sentences",
    "document words",
    "few examples",
)


def fit_blend(tasks: list[Task], steadiness: float = 0.025, decay: float = 3e-3) -> Blend:
    """Logistic regression whose weights are linear in the traits, and a regression of shares.

    Each task has its own intercept, so the weights learn to rank and not to guess the share.
    `steadiness` is the penalty on letting a trait change a weight.
    """
    signals, traits = [name for name in tasks[0].signals if name != "unlike"], list(tasks[0].traits)
    described = np.array([[task.traits[name] for name in traits] for task in tasks])
    mean, deviation = np.nanmean(described, axis=0), np.nanstd(described, axis=0) + 1e-6
    unfitted = Blend(signals, traits, mean, deviation, np.zeros(0), np.zeros(0))
    terms = np.array([unfitted.terms(task.traits) for task in tasks])
    shares = np.array([task.share for task in tasks])

    rows = np.array([[task.signals[name] for name in signals] for task in tasks], np.float32)
    spread = rows.std(axis=(0, 2))
    rows = (rows - rows.mean(axis=2, keepdims=True)) / spread[:, None]
    label = np.array([task.label for task in tasks], np.float32)
    # A rare aspect matters as much to its user as a common one, though it has fewer words.
    weight = np.array([task.weight / task.share**0.75 for task in tasks], np.float32)
    weight /= weight.sum()
    penalty = np.r_[decay, np.full(len(traits), steadiness)][:, None]
    size, stride = terms.shape[1] * len(signals), len(tasks) ** 0.5  # Intercepts move little each.

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat[:size].reshape(-1, len(signals))
        own = (terms @ weights).astype(np.float32)
        log_odds = (own[:, None] @ rows)[:, 0] + (stride * flat[size:, None]).astype(np.float32)
        surprise = np.maximum(log_odds, 0) + np.log1p(np.exp(-abs(log_odds))) - label * log_odds
        error = weight * (expit(log_odds) - label)
        slope = terms.T @ (rows @ error[..., None])[..., 0] + penalty * weights
        value = np.sum(weight * surprise, dtype=np.float64) + np.sum(penalty * weights**2) / 2
        return float(value), np.r_[slope.ravel(), stride * error.sum(axis=1)]

    start = np.r_[np.zeros(size), np.log(shares) / stride]
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    weights = fitted[:size].reshape(-1, len(signals)) / spread

    used = [0, *(1 + traits.index(name) for name in SHARE_TRAITS)]
    log_share = np.zeros(terms.shape[1])
    log_share[used] = np.linalg.lstsq(terms[:, used], np.log(shares))[0]
    return replace(unfitted, weights=weights, log_share=log_share)


def write_blend(blend: Blend, path: Path) -> None:
    fields = {k: v if type(v) is list else v.round(5).tolist() for k, v in asdict(blend).items()}
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
    path.write_text("{\n" + ",\n".join(lines).replace("], [", "],\n[") + "\n}\n")


def corpus_tasks(path: Path) -> list[Task]:
    return list(tasks_of(list(Collection.read(path)), np.random.default_rng(0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("-o", "--output", required=True, type=Path)
    options = parser.parse_args()
    tasks = [task for path in options.corpora for task in corpus_tasks(path)]
    write_blend(fit_blend(tasks), options.output)
    print(f"Fitted on {len(tasks):,} tasks.")


if __name__ == "__main__":
    main()
