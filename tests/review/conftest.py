import shutil
import subprocess
import sys
import threading

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect
from samples import EXAMPLES, spans_of

from likethis import Collection
from likethis.api.workspace import Workspace
from likethis.web.server import listen, make_app

expect.set_options(timeout=60_000)


@pytest.fixture
def workspace(tmp_path):
    with Workspace(tmp_path / "work.likethis", create=True) as empty:
        yield empty


@pytest.fixture
def taught(workspace, patents):
    """The twelve patents, with three highlights of their problem."""
    workspace.add(patents)
    for span in spans_of(patents, "problem", 3):
        workspace.highlight(span.document, span.start, span.end, "problem")
    return workspace


@pytest.fixture
def folder(tmp_path):
    """A copy of the example patents, to change."""
    return shutil.copytree(EXAMPLES / "patents", tmp_path / "patents")


@pytest.fixture
def read_in(workspace):
    return lambda *sources: workspace.add(Collection.read(*sources))


@pytest.fixture
def address(workspace):
    """That of a server of the workspace, in a thread."""
    config = uvicorn.Config(make_app(workspace, "secret"), log_level="warning", lifespan="off")
    server = uvicorn.Server(config)
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/?token=secret"
        server.should_exit = server.force_exit = True
        thread.join()


@pytest.fixture
def client(address):
    base = address.partition("?")[0]
    with httpx.Client(
        base_url=base, headers={"x-token": "secret"}, trust_env=False, verify=False, timeout=60
    ) as own:
        yield own


@pytest.fixture
def start(tmp_path):
    """Start the real command. Returns its process and the address that it printed."""
    started = []

    def run(*arguments):
        command = [sys.executable, "-m", "likethis", "review", "--no-browser", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, cwd=tmp_path, encoding="utf-8", **pipes))
        return started[-1], started[-1].stdout.readline().strip()

    yield run
    for process in started:
        process.kill()
        assert "Traceback" not in process.communicate()[1]


@pytest.fixture
def visit(browser):
    """Open a tab. No tab may fail in a script or ask another host for anything."""
    context = browser.new_context(viewport={"width": 1360, "height": 820})
    context.set_default_timeout(60_000)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    own = ("http://127.0.0.1:", "blob:")
    context.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))

    def open_tab(url):
        page = context.new_page()
        page.goto(url)
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")
        return page

    yield open_tab
    context.close()
    assert not faults
