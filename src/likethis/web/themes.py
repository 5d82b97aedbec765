"""The route for an aspect's themes."""

from weakref import WeakKeyDictionary

from fastapi import APIRouter, Response

from likethis.explain.themes import Theme, themes_of
from likethis.explain.why import Explainer
from likethis.web.replies import Opened, Record, named, passage_record, reply
from likethis.workspace.suggestions import Places, Suggestions

router = APIRouter()
_MEMBERS = 30
_GROUPED: WeakKeyDictionary[Suggestions, Record] = WeakKeyDictionary()


@router.get("/themes")
def themes(workspace: Opened, aspect: str) -> Response:
    """They are kept for as long as the suggestions stand, since people go back and forth."""
    outlook = workspace.outlook()
    if not (suggestions := outlook.suggestions.get(aspect)):
        return reply({"themes": [], "cues": []})
    if suggestions not in _GROUPED:
        found = themes_of(suggestions.findings(suggestions.returned()), outlook.index())
        _GROUPED[suggestions] = {
            "themes": [_theme(theme, outlook.places) for theme in found],
            "cues": Explainer(suggestions.aspect, outlook.index()).cue_words(),
        }
    return reply(_GROUPED[suggestions])


def _theme(theme: Theme, places: Places) -> Record:
    """A wording that several documents share is quoted once."""
    shared = {id(wording.members[0]): wording.documents for wording in theme.wordings}
    repeats = {id(member) for wording in theme.wordings for member in wording.members[1:]}
    quoted = [member for member in theme.members if id(member) not in repeats][:_MEMBERS]
    return {
        "name": theme.name,
        "documents": theme.documents,
        "passages": len(theme.members),
        "members": [
            named(places.document(member.document))
            | passage_record(member.passage)
            | {"sharedBy": shared.get(id(member), 1)}
            for member in quoted
        ],
    }
