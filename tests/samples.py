"""Inputs and small helpers that several test files use."""

import json
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"


def spans_of(collection, aspect, count=None):
    """The labelled spans of one aspect, from the first documents."""
    return [s for document in collection for s in document.spans if s.aspect == aspect][:count]


def records(json_lines):
    return [json.loads(line) for line in json_lines.split("\n") if line]
