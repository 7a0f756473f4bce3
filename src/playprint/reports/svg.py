"""Pictures as SVG: within a page, in its light or dark colours, or as an image of their own."""

import base64
import io
import re
import warnings
from collections.abc import Sequence
from xml.etree import ElementTree

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

from playprint.reports.drawing import GRID, INK, PANEL, PAPER
from playprint.reports.parts import Picture, Sketch

# At this scale, Matplotlib's text of 10 points is just over 9 pixels high.
PIXELS_AN_INCH = 66
_SKETCH_UNITS = 400  # across a sketch, so that whole numbers are exact to a pixel
_VARIABLES = {INK: "var(--ink)", GRID: "var(--grid)", PANEL: "var(--panel)", PAPER: "var(--paper)"}
_REFERENCE = re.compile(r"^(#|url\(#)")


def themed(style: str) -> str:
    """CSS in which the colours that differ in dark mode are the page's variables."""
    for colour, variable in _VARIABLES.items():
        style = style.replace(colour, variable)
    return style


def inline(figure: Figure, title: str, prefix: str) -> Markup:
    """An `<svg>` element. Its ids begin with `prefix`, since all of a page share one namespace."""
    root = ElementTree.fromstring(_saved(figure))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [each for each in element if not each.tag.endswith(("}style", "}metadata"))]
        element.attrib = {
            name.rpartition("}")[2]: _REFERENCE.sub(rf"\1{prefix}", " ".join(value.split()))
            for name, value in element.items()
        }
        if name := element.attrib.pop("id", None):
            element.attrib |= {} if element.tag == "g" else {"id": prefix + name}
        if style := element.get("style"):
            element.set("style", themed(style))
        element.tail, element.text = None, element.text if element.tag == "text" else None
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": title}
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def data_url(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(_saved(figure)).decode()


def least_width(pictures: Sequence[Picture]) -> int:
    """The pixels that each of these pictures needs, for its text to be legible."""
    return round(PIXELS_AN_INCH * max(each.figure.get_figwidth() for each in pictures))


def outline(sketch: Sketch) -> str:
    """The data of a path in a square of 400 units, with y pointing up."""
    lines = ((line * [1, -1] + [0, 1]) * _SKETCH_UNITS for line in sketch.lines)
    return "".join("M" + " ".join(f"{value:.0f}" for value in line.flat) for line in lines)


def _saved(figure: Figure) -> bytes:
    # A fixed salt makes the same figure the same bytes. Text stays text, for the browser to set.
    settings = matplotlib.rc_context({"svg.hashsalt": "playprint", "svg.fonttype": "none"})
    buffer = io.BytesIO()
    with settings, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return buffer.getvalue()
