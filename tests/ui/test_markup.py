"""Users' text stays text in Markdown and HTML."""

import pytest

from nameclf.ui.components.markup import html, literal, md


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("**a** [b](c)", r"\*\*a\*\* \[b\]\(c\)"),
        ("www.x.org :smile: a`b@c", "` www.x.org ` ` :smile: ` `` a`b@c ``"),
        ("a\n\n# b", r"a \# b"),
    ],
)
def test_text_is_made_literal(text, markdown):
    assert literal(text) == markdown


def test_templates_make_every_text_literal():
    name, parts = "<b>*x*", [t"<i>{'&'}</i>", "<"]
    assert md(t"**{name}** {name:3} {1234.5:,.0f}") == r"**\<b\>\*x\*** \<b… 1,234"
    assert html(t"<p>{name}{parts}</p>") == "<p>&lt;b&gt;*x*<i>&amp;</i>&lt;</p>"
