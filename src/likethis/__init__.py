"""Highlight a few passages; get the passages like them from every document."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from likethis.core.documents import Block, Document, Span
from likethis.core.errors import Error
from likethis.core.findings import Finding, Passage

if TYPE_CHECKING:
    from likethis.api.collection import Collection
    from likethis.api.findings import Findings
    from likethis.api.model import Model
    from likethis.api.stream import Stream
    from likethis.api.workspace import Workspace
    from likethis.evaluation.results import Evaluation
    from likethis.evaluation.running import evaluate

__version__ = "0.1.0"
__all__ = [
    "Block",
    "Collection",
    "Document",
    "Error",
    "Evaluation",
    "Finding",
    "Findings",
    "Model",
    "Passage",
    "Span",
    "Stream",
    "Workspace",
    "evaluate",
]

# Imported on first use, so that `import likethis` and `--help` load no numeric library.
_HOMES = {
    "Collection": "likethis.api.collection",
    "Findings": "likethis.api.findings",
    "Model": "likethis.api.model",
    "Stream": "likethis.api.stream",
    "Workspace": "likethis.api.workspace",
    "Evaluation": "likethis.evaluation.results",
    "evaluate": "likethis.evaluation.running",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'likethis' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
