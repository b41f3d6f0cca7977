"""Display in a notebook."""

from html import escape


def preformatted(text: str) -> str:
    """The terminal's text, with its first line as a heading. The classes keep MathJax away."""
    heading, _, rest = escape(text).partition("\n")
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><strong>{heading}</strong>'
        f'<pre style="white-space:pre-wrap">{rest}</pre></div>'
    )
