"""What pdfium knows of a page: its characters, and where they stand."""

import ctypes
import math
import re
import threading
from collections import Counter, deque
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from likethis.text.arrays import Ints

PDFIUM = threading.RLock()  # pdfium is not thread-safe, even across documents.
Boxes = NDArray[np.float32]  # (n, 4) Left, bottom, right and top, in the page's own coordinates.

SOFT_HYPHEN = "\ufffe"  # How pdfium gives a hyphen that ends a line.
GONE = "\0"  # Holds the place of a character that the text leaves out.
_SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|cmbx|sfbx|[.-]b\b|T[B]\b", re.IGNORECASE)
_SAMPLES = 9
# With plain addresses for arguments, a call costs a third of what the binding's does.
_loose_box = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(
    ctypes.cast(raw.FPDFText_GetLooseCharBox, ctypes.c_void_p).value or 0
)


class TextLayer:
    """`text[i]` is the page's character i."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        self._matrix = raw.FS_MATRIX()
        self._font = ctypes.create_string_buffer(128)
        count = self._page.count_chars()
        text: str = self._page.get_text_range() if count else ""
        if len(text) != count:  # It left characters out, so places in it would be wrong.
            codes = (raw.FPDFText_GetUnicode(self._raw, index) for index in range(count))
            text = "".join(
                SOFT_HYPHEN
                if code == 2 and raw.FPDFText_IsHyphen(self._raw, index)
                else chr(min(code, 0x10FFFF))
                for index, code in enumerate(codes)
            )
            text = _SURROGATES.sub(_whole_character, text)
        self.text = text

    def boxes(self, indices: Ints) -> Boxes:
        found = np.zeros((len(indices), 4), np.float32)
        addresses = range(found.ctypes.data, found.ctypes.data + found.nbytes, 16)
        handle = ctypes.cast(self._raw, ctypes.c_void_p).value
        deque(map(_loose_box, repeat(handle), indices.tolist(), addresses), maxlen=0)
        return found[:, [0, 3, 2, 1]]

    def turn(self, index: int) -> float:
        """The direction of the writing, in quarter turns anticlockwise."""
        raw.FPDFText_GetMatrix(self._raw, index, self._matrix)
        turns = math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)
        return round(turns) % 4 if abs(turns - round(turns)) < 0.15 else turns % 4

    def points(self, index: int) -> float:
        """The size of the type. A box's height also depends on the font."""
        raw.FPDFText_GetMatrix(self._raw, index, self._matrix)
        stated: float = raw.FPDFText_GetFontSize(self._raw, index)
        return abs(stated) * math.hypot(self._matrix.c, self._matrix.d)

    def usual_turn(self, indices: Ints) -> int:
        turns = Counter(map(self.turn, _sample(indices)))
        return round(turns.most_common(1)[0][0]) % 4

    def is_bold(self, index: int) -> bool:
        self._font[0] = b"\0"
        raw.FPDFText_GetFontInfo(self._raw, index, self._font, len(self._font), None)
        return bool(_BOLD.search(self._font.value.rpartition(b"+")[2]))

    def is_recognised(self, indices: Ints) -> bool:
        """Invisible text lies over a scan, so its sizes and spacing are an OCR program's guess."""
        objects = (raw.FPDFText_GetTextObject(self._raw, index) for index in _sample(indices))
        modes = [raw.FPDFTextObj_GetTextRenderMode(found) for found in objects if found]
        return 2 * modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes)


class ScanLayer:
    """The same for a page that OCR has read."""

    def __init__(self, text: str, boxes: Boxes, turn: int) -> None:
        self.text, self._boxes, self._turn = text, boxes, turn

    def boxes(self, indices: Ints) -> Boxes:
        return self._boxes[indices]

    def turn(self, index: int) -> float:
        return self._turn

    def points(self, index: int) -> float:
        return 1

    def usual_turn(self, indices: Ints) -> int:
        return self._turn

    def is_bold(self, index: int) -> bool:
        return False

    def is_recognised(self, indices: Ints) -> bool:
        return True


Layer = TextLayer | ScanLayer


def upright(boxes: Boxes, turn: int) -> Boxes:
    """Left, top, right and bottom as a reader who turned the page sees them; y grows downwards."""
    left, bottom, right, top = boxes.T
    sides = [
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    ]
    return np.stack(sides[turn], axis=1)


def _sample(indices: Ints) -> list[int]:
    return list(indices[:: len(indices) // _SAMPLES + 1].tolist())


def _whole_character(match: re.Match[str]) -> str:
    joined = match[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return joined.ljust(len(match[0]), GONE)
