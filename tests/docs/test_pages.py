import re

import pytest

from tests.docs.pages import PAGES, ROOT, blocks, inline_tokens

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def links(page):
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in inline_tokens(page))
    return filter(None, targets)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for link in (link for link in links(page) if "://" not in link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}


@each_page
def test_every_block_is_of_a_kind_that_is_run_or_is_only_text(page):
    run, text = {"", "console", "python", "yaml"}, {"text", "markdown", "csv", "json"}
    assert {block.language for block in blocks(page)} <= run | text
