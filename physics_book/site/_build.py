"""The build: run the chapters, render them, and put the finished site in place."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from physics_book.site import _layout
from physics_book.site._assets import write_assets
from physics_book.site._cells import cell_html
from physics_book.site._contents import Page, chapter_pages, manual_pages, read
from physics_book.site._folder import files_built, install, write
from physics_book.site._links import Links
from physics_book.site._markdown import Prose
from physics_book.site._running import run_all
from physics_book.site._search import search_index
from physics_book.site._slides import deck_page, slides_of


def build(
    output: Path, chapters: Sequence[str] = (), *, slides: bool = False, stills: bool = False
) -> list[str]:
    """Build the site, or only its decks. Return the faults found in links and maths."""
    pages = chapter_pages(chapters)
    files_built(output)  # so that a wrong folder is refused now, and not after minutes of work
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder)
        notebooks = {page: read(page.source) for page in pages} if stills else run_all(pages, site)
        decks = {page: replace(page, address=f"slides/{page.source.stem}.html") for page in pages}
        problems = _write_decks(notebooks, decks, site, beside_book=not slides)
        if slides:
            write(site, _layout.COVER.address, _layout.list_of_decks(list(decks.values())))
        else:
            problems += _write_book(notebooks, decks, site)
        write_assets(site)
        install(site, output)
    return list(dict.fromkeys(problems))


def _write_book(notebooks: Mapping[Page, Any], decks: Mapping[Page, Page], site: Path) -> list[str]:
    pages = [*notebooks, *manual_pages()]
    links, bodies = Links(pages, site), {}
    for page in pages:
        prose = Prose(page, links)
        if page in notebooks:
            body = "\n".join(cell_html(cell, prose) for cell in notebooks[page].cells)
        else:
            body = prose.html(page.source.read_text(encoding="utf-8"))
        bodies[page] = body
        whole = _layout.book_page(page, pages, body, prose.sections, decks.get(page))
        write(site, page.address, whole)
    write(site, _layout.COVER.address, _layout.cover(pages))
    write(site, "assets/index.js", search_index(bodies))
    links.check_fragments(bodies)
    return links.problems


def _write_decks(
    notebooks: Mapping[Page, Any], decks: Mapping[Page, Page], site: Path, *, beside_book: bool
) -> list[str]:
    links, bodies = Links(decks.values(), site), {}
    for page, deck in decks.items():
        bodies[deck] = slides_of(notebooks[page], Prose(deck, links))
        back_link = page if beside_book else _layout.COVER
        write(site, deck.address, deck_page(deck, bodies[deck], back_link))
    links.check_fragments(bodies)
    return links.problems
