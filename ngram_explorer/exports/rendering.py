"""Printable HTML pages that need no other file. Every value is escaped unless it is Markup."""

import plotly.io
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ngram_explorer.figures.style import TEMPLATES, Figure

_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def chart(figure: Figure, with_plotly: bool) -> Markup:
    """A page needs Plotly's script once, with its first chart."""
    drawn = figure | {"layout": figure["layout"] | {"template": TEMPLATES["light"]}}
    config = {"displayModeBar": False, "typesetMath": False}
    return Markup(
        plotly.io.to_html(
            drawn, config, include_plotlyjs=with_plotly, full_html=False, default_height=460, validate=False
        )
    )
