"""Highlights are told apart by colour, so each colour needs a name that a person would give it."""

import colorsys
import re

# Each name holds up to this hue, in degrees.
_HUES = {
    15: "red",
    42: "orange",
    72: "yellow",
    165: "green",
    255: "blue",
    290: "purple",
    345: "pink",
}
COLOURS = frozenset([*_HUES.values(), "grey"])
_WORD_COLOURS = {
    "cyan": "turquoise",
    "magenta": "pink",
    "lightgray": "grey",
    "darkgray": "dark grey",
}


def colour_name(red: float, green: float, blue: float) -> str:
    """Each part is between 0 and 1."""
    hue, saturation, _ = colorsys.rgb_to_hsv(red, green, blue)
    if saturation < 0.08:
        return "grey"
    return next((name for last, name in _HUES.items() if 360 * hue < last), "red")


def word_colour_name(highlight: str, fill: str) -> str:
    """LibreOffice and Google Docs highlight by shading; grey shading comes with pasted text."""
    if (name := highlight.lower()) not in ("", "none", "white"):
        return _WORD_COLOURS.get(name) or name.replace("dark", "dark ")
    if not re.fullmatch("[0-9a-fA-F]{6}", fill):
        return ""
    return colour_name(*(part / 255 for part in bytes.fromhex(fill))).removesuffix("grey")


def is_colour(aspect: str) -> bool:
    return aspect.removeprefix("dark ") in {*COLOURS, "turquoise", "black"}
