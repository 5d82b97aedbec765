import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from samples import EXAMPLES

from likethis import Collection
from likethis.core.files import cache_folder
from likethis.index.encoder import DEFAULT_ENCODER, encoder_named

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """An empty cache, but for the encoder, which is downloaded once for all runs."""
    assert encoder_named(DEFAULT_ENCODER).piece_vectors.size
    cache = tmp_path_factory.mktemp("cache")
    (cache / "encoders").symlink_to(cache_folder() / "encoders")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LIKETHIS_CACHE", str(cache))
        yield cache


@pytest.fixture(scope="session")
def patents():
    """Twelve documents labelled with problem, solution and effect."""
    return Collection.read(EXAMPLES / "labelled.jsonl")


@pytest.fixture
def command(tmp_path):
    """Run the real command in the test's own folder. It must never end in a traceback."""

    def run(*arguments, stdin=None, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "likethis", *map(str, arguments)],
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | (env or {}),
            timeout=300,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, driven by Playwright."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
