"""The route for exports."""

from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response

from likethis.core.errors import unknown_choice
from likethis.exports import FORMATS
from likethis.web.replies import Opened

router = APIRouter()
_MODEL = ".model"
NAMES = {extension: own.name for extension, own in FORMATS.items()}
NAMES[_MODEL] = "Model, for other documents"


@router.get("/export")
def export(workspace: Opened, extension: str) -> Response:
    if extension not in NAMES:
        raise unknown_choice("output format", extension, NAMES)
    with TemporaryDirectory(prefix="likethis-") as folder:
        path = Path(folder, "findings" + extension)
        (workspace.learn() if extension == _MODEL else workspace.extract()).save(path)
        # Never its own media type: an exported page must not run as one of this server's.
        return Response(
            path.read_bytes(),
            media_type="application/octet-stream",
            headers={"content-disposition": f'attachment; filename="{path.name}"'},
        )
