"""The manual's links, and the rules by which its pages are read."""

import re

import pytest
from pages import DOCS, SOURCE, Command, read_steps

EVERY_PAGE = [SOURCE / "README.md", *sorted(DOCS.rglob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$|^ {4}[^\n]*", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r"\]\((?!https?:)([^) ]+)[^)]*\)", prose(page)):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in EVERY_PAGE
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(EVERY_PAGE[1:]) <= {target for target, _ in links(EVERY_PAGE[0])}


@pytest.mark.parametrize("text", ["    oozectl status\n", "```bash\noozectl status\n```\n"])
def test_a_command_that_no_test_would_run_is_refused(text):
    with pytest.raises(AssertionError, match="no test"):
        read_steps(text)


@pytest.mark.parametrize("printed", ["", "count=2 value=1\n", "count=1 value=1\nmore\n"])
def test_output_that_a_page_does_not_show_fails(printed):
    command = Command("oozectl takings total", set(), output="count=1 ...\n")
    command.check(0, "count=1 value=1\n")
    with pytest.raises(AssertionError):
        command.check(0, printed)
