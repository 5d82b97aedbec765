"""Start a server of one workspace for each line of input, and print its process id and port.

Each is forked from this process, so that fifty starts do not import everything fifty times.
"""

import os
import sys

import uvicorn.loops.auto
import uvicorn.protocols.http.auto  # noqa: F401

from likethis.api.workspace import Workspace
from likethis.web.server import listen, make_app, serve

for _ in sys.stdin:
    if child := os.fork():
        os.waitpid(child, 0)
        print("ended", flush=True)
    else:
        listener, app = listen(0), make_app(Workspace(sys.argv[1]), "secret")
        print(os.getpid(), listener.getsockname()[1], flush=True)
        serve(app, listener)
        os._exit(0)
