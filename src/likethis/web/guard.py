"""Let in only this run's own page."""

import secrets

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_FILE = 500_000_000
_LARGEST_REQUEST = 4_000_000
_LOOPBACK = ("127.0.0.1", "localhost")
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
        b"object-src 'none'; require-trusted-types-for 'script'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class Guard:
    """The token is never a cookie, which browsers would send to every other port of the host."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        refusal = self._refusal(HTTPConnection(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> PlainTextResponse | None:
        host, headers = request.headers.get("host", ""), request.headers
        name, _, port = host.partition(":")
        if name not in _LOOPBACK or (port and not port.isdecimal()):
            return PlainTextResponse("likethis answers only at 127.0.0.1 and localhost.", 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("likethis answers only its own page.", 403)
        token = headers.get("x-token") or request.query_params.get("token", "")
        is_code = request.scope["path"].startswith("/static/")  # The same for everyone.
        if not is_code and not secrets.compare_digest(token.encode(), self._token):
            return PlainTextResponse(
                "This address is not that of the running server. "
                "Open the one that `likethis review` printed, with its token.",
                403,
            )
        limit = LARGEST_FILE if request.scope["method"] == "PUT" else _LARGEST_REQUEST
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > limit:
            return PlainTextResponse(f"Send at most {limit // 10**6} MB, with its length.", 413)
        return None
