"""The manual's examples run, its links resolve, and its command reference matches the program."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from samples import EXAMPLES
from typer.main import get_command

import likethis
from likethis.cli.app import make_app

ROOT = EXAMPLES.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *EXAMPLES.glob("*.md")])
# These install, or wait for a person.
NOT_RUN = re.compile(r"(\S*/)?(make|pipx?|uv|git|cd|source|\.|python3? -m \w+|likethis review) ")


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def code_in(page, language):
    return "".join(token.content for token in parsed(ROOT / page) if token.info == language)


def run_beside_the_examples(folder, *arguments):
    shutil.copytree(EXAMPLES, folder / "examples")
    (folder / ".venv").symlink_to(sys.prefix)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        arguments, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, timeout=300
    )
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_shell_examples_run(page, tmp_path):
    lines = code_in(page, "sh").replace("\\\n", "").splitlines()
    script = "\n".join(line for line in lines if not NOT_RUN.match(line))

    assert "likethis extract" in script
    run_beside_the_examples(tmp_path, "bash", "-exo", "pipefail", "-c", script)


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/api.md"])
def test_python_examples_run(page, tmp_path):
    script = code_in(page, "python")

    assert "from likethis import" in script
    run_beside_the_examples(tmp_path, sys.executable, "-c", script)


def links_in(page):
    parts = [part for token in parsed(page) for part in token.children or ()]
    return [
        urlsplit(link) for part in parts if (link := part.attrGet("href") or part.attrGet("src"))
    ]


def anchors_in(page):
    """As GitHub names them."""
    tokens = parsed(page)
    headings = [tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_resolve(page):
    def resolves(link):
        target = page.parent / unquote(link.path) if link.path else page
        return target.exists() and (not link.fragment or link.fragment in anchors_in(target))

    assert [
        link.geturl() for link in links_in(page) if not link.scheme and not resolves(link)
    ] == []


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.path for link in links_in(ROOT / "README.md")}

    assert set(ROOT.glob("docs/*.md")) - linked == set()


def options_listed_in(section):
    """Those in a table's first column, and in the line of shared options."""
    listing = re.findall(r"^\| `[^`]*`|^\[Shared options\].*", section, re.MULTILINE)
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(listing)))


def test_the_command_reference_lists_every_command_and_option():
    sections = (ROOT / "docs/commands.md").read_text(encoding="utf-8").split("\n## ")
    listed = {
        named[1]: options_listed_in(section)
        for section in sections
        if (named := re.match(r"`likethis (\w+)", section))
    }
    real = {
        name: {o for p in command.params for o in (*p.opts, *p.secondary_opts) if o[0] == "-"}
        for name, command in get_command(make_app()).commands.items()
    }

    assert listed == real


def test_the_api_page_names_all_that_is_exported():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")

    assert [name for name in likethis.__all__ if not re.search(rf"`{name}\b", page)] == []


def test_the_changelog_has_this_version():
    assert f"\n## {likethis.__version__}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
