"""What a notebook and a terminal show of the findings."""

from html import escape

from likethis.core.findings import STATUSES, Finding
from likethis.exports.colours import GREY, STATUS_COLOURS, Colour
from likethis.exports.phrases import citation, counted, one_line, shortened
from likethis.exports.results import Results

_SHOWN, _PASSAGES_SHOWN, _LONGEST = 10, 3, 400
_CELL = "text-align:left;vertical-align:top"


def findings_html(results: Results) -> str:
    """The counts and the first findings. Styles are inline, since notebooks strip others."""
    counts = [
        [_text(aspect), *(f"{number:,}" for number in own.values())]
        for aspect, own in results.counts.items()
    ]
    shown = results.findings[:_SHOWN]
    rows = [
        [
            _text(f.document),
            _text(f.aspect),
            _status(f),
            _quotes(f, results.colours[f.aspect]),
        ]
        for f in shown
    ]
    more = len(results.findings) - len(shown)
    # These classes keep Jupyter from reading "$5 or $6" as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{_text(results.title)}</b></p>'
        + _table(["aspect", *STATUSES], counts)
        + _table(["document", "aspect", "status", "passages"], rows)
        + (f"<p>and {counted(more, 'more finding')}</p>" if more else "")
        + "</div>"
    )


def themes_text(results: Results) -> str:
    lines = []
    for aspect, themes in results.themes.items():
        having = sum(bool(finding.passages) for finding in results.of_aspect(aspect))
        named = sum(bool(theme.keywords) for theme in themes)
        lines.append(
            f"{one_line(aspect)}: {counted(named, 'theme')} in {counted(having, 'document')}"
        )
        for theme in themes:
            document, passage = theme.quote
            lines.append(f"{theme.documents:>8,}  {', '.join(theme.keywords) or theme.name}")
            lines.append(f'{"":10}"{shortened(passage.text, 200)}" ({one_line(document)})')
        lines.append("")
    return "\n".join(lines)


def _table(headers: list[str], rows: list[list[str]]) -> str:
    def row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f'<{tag} style="{_CELL}">{c}</{tag}>' for c in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in rows)
    return f"<table><thead>{row(headers, 'th')}</thead><tbody>{body}</tbody></table>"


def _status(finding: Finding) -> str:
    fill, ink, _ = STATUS_COLOURS[finding.status]
    look = f"background:{fill};color:{ink};padding:1px 8px;border-radius:9px"
    return f'<span style="{look}">{finding.status}</span>'


def _quotes(finding: Finding, colour: Colour) -> str:
    bar = f"border-left:3px solid {colour.ink};padding-left:8px;margin-bottom:4px"
    quotes = [
        f'<div style="{bar}">{escape(shortened(passage.text, _LONGEST))} <small '
        f'style="color:{GREY}">{_text(citation(passage))} ({passage.score:.2f})</small></div>'
        for passage in finding.passages[:_PASSAGES_SHOWN]
    ]
    if more := len(finding.passages) - len(quotes):
        quotes.append(f"and {counted(more, 'more passage')} ")
    return "".join(quotes) + _text(finding.reason or "")


def _text(text: str) -> str:
    return escape(one_line(text))
