"""The HTML report: one file that holds its data, style and script, and asks for nothing else."""

import base64
import hashlib
from html import escape
from importlib.resources import files
from string import Template
from typing import BinaryIO

from likethis.exports.jsonl import json_line
from likethis.exports.phrases import SIGNATURE, one_line
from likethis.exports.report.data import data_of
from likethis.exports.results import Results

_SCRIPTS = ("elements.js", "cards.js", "overview.js", "report.js")


def write(results: Results, file: BinaryIO) -> None:
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    before, after = (
        Template(half).substitute(
            signature=SIGNATURE,
            title=escape(one_line(results.title)),
            style=_asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        for half in _asset("report.html").split("$data")
    )
    # Without a "<", no text can close the element that holds the data.
    data = json_line(data_of(results)).replace(b"<", b"\\u003c")
    file.writelines([before.encode(), data, after.encode()])


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")
