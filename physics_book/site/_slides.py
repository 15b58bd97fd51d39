"""A chapter as a deck, cut up by its cells' slide types."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

from physics_book.site._cells import cell_html
from physics_book.site._contents import Page
from physics_book.site._layout import document
from physics_book.site._markdown import Prose


@dataclass
class _Slide:
    topic: str  # the section that it continues, if it has no heading of its own
    steps: list[str] = field(default_factory=lambda: [""])
    notes: str = ""

    def html(self) -> str:
        topic = f'<p class="topic">{self.topic}</p>' if self.topic else ""
        fragments = "".join(f'<div class="fragment">{step}</div>' for step in self.steps[1:])
        return (
            f'<section class="slide"><div class="face">{topic}{self.steps[0]}{fragments}</div>'
            f"<aside>{self.notes}</aside></section>\n"
        )


def slides_of(notebook: Any, prose: Prose) -> str:
    slides = [_Slide("")]
    for cell in notebook.cells:
        kind = cell.metadata.get("slideshow", {}).get("slide_type", "-")
        if kind == "skip" or not (html := cell_html(cell, prose, drawing_code=False)):
            continue
        if kind in ("slide", "subslide") and any(slides[-1].steps):
            continues = kind == "subslide" and prose.sections
            slides.append(_Slide(prose.sections[-1][1] if continues else ""))
        if kind == "notes":
            slides[-1].notes += html
        elif kind == "fragment":
            slides[-1].steps.append(html)
        else:
            slides[-1].steps[-1] += html
    return "".join(slide.html() for slide in slides)


def deck_page(deck: Page, slides: str, back_link: Page) -> str:
    return document(
        deck,
        "deck",
        f"""<main>
{slides}</main>
<footer>
<a href="{deck.link_to(back_link)}">{escape(back_link.title)}</a>
<button id="_notes" aria-pressed="false" title="Notes (N)">Notes</button>
<button id="_back" aria-label="Back">←</button>
<output id="_place"></output>
<button id="_forward" aria-label="Forward">→</button>
</footer>""",
    )
