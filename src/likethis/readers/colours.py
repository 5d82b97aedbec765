"""Highlights are told apart by colour, so each colour needs a name that a person would give it."""

import colorsys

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


def word_colour_name(value: str) -> str:
    return _WORD_COLOURS.get(value.lower()) or value.lower().replace("dark", "dark ")


def is_colour(aspect: str) -> bool:
    return aspect.removeprefix("dark ") in {*COLOURS, "turquoise", "cyan", "magenta", "black"}
