"""Serve one workspace on the loopback interface."""

import errno
import mimetypes
import socket
import sys
from contextlib import closing
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles

from likethis.api.workspace import Workspace
from likethis.core.errors import Error
from likethis.web import changes, collection, document, downloads, pages, reports, themes
from likethis.web.guard import Guard
from likethis.web.replies import reply

HOST = "127.0.0.1"
_STATIC = Path(__file__).parent / "static"


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        raise Error(
            f"Port {port} is in use." if busy else f"Port {port} cannot be used: {error.strerror}.",
            hint="Give another with --port, or leave --port out for any free one.",
        ) from error
    # Otherwise a reply's body waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def make_app(workspace: Workspace, token: str) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.workspace = workspace
    app.state.pdfs = pages.OpenPdfs(workspace)
    for module in (changes, collection, document, downloads, pages, reports, themes):
        app.include_router(module.router, prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_middleware(Guard, token=token)

    @app.get("/")
    def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    @app.exception_handler(Error)
    def expected(_: Request, error: Error) -> Response:
        return reply({"message": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return reply({"message": f"{first['loc'][-1]}: {first['msg']}."}, 422)

    return app


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Until interrupted."""
    # A request gives up the interpreter lock in each numpy call. While another request is at
    # work, it would wait 5 ms every time to get it back.
    sys.setswitchinterval(0.0002)
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    with closing(app.state.pdfs):
        uvicorn.Server(config).run([listener])
