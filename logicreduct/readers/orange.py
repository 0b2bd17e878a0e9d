"""Orange's headers: a row of types and a row of flags below the names, or prefixes like `cD#`."""

import re

from logicreduct.readers.sheet import Row, Sheet

_TYPES = {"d", "discrete", "c", "continuous", "s", "string", "text", "t", "time"}
_FLAGS = {"c", "class", "m", "meta", "i", "ignore", "w", "weight"}
_PREFIX = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(\D.*)")
_LOST = ("?", "", "NA", "nan", "~", ".")


def declare(sheet: Sheet, below: list[Row]) -> int:
    """Apply an Orange header, if there is one, and say how many rows of `below` it takes."""
    rows = _declaring_rows(below, len(sheet.names))
    if rows:
        types, flags = below[0], below[1] if rows == 2 else []
        letters = [{flag[0] for flag in _flags(cell) if flag in _FLAGS} for cell in flags]
        strings = [i for i, kind in enumerate(types) if kind.strip() in ("s", "string", "text")]
    else:
        prefixed = [_PREFIX.fullmatch(name) for name in sheet.names]
        if sum(map(bool, prefixed)) < 2 and not any(m and len(m[1]) == 2 for m in prefixed):
            return 0
        sheet.names = [m[2] if m else name for m, name in zip(prefixed, sheet.names, strict=True)]
        letters = [set(match[1]) if match else set() for match in prefixed]
        strings = [i for i, found in enumerate(letters) if "S" in found]
    sheet.decision = [i for i, found in enumerate(letters) if "c" in found]
    aside = {i for i, found in enumerate(letters) if found & set("miw")}.union(strings)
    sheet.ignored = sorted(aside.difference(sheet.decision))
    sheet.lost, sheet.own_marks = _LOST, ("?",)
    return rows


def _flags(cell: str) -> list[str]:
    return [flag for flag in re.split(r"(?<!\\) ", cell.strip()) if flag]


def _declaring_rows(below: list[Row], width: int) -> int:
    """A row of flags may be short, and if it is empty then `below` does not hold it."""
    if not below or any(len(row) > width for row in below):
        return 0
    types = [cell.strip() for cell in below[0]]
    if not all(kind in _TYPES or not kind or " " in kind for kind in types):
        return 0
    cells = [cell.strip() for cell in below[1]] if below[1:] else []
    flags = [flag for cell in cells for flag in _flags(cell)]
    if flags and all(flag in _FLAGS or "=" in flag for flag in flags):
        # Ordinary data can be made of the letters c and d too, but it fills its rows.
        gaps = sum(map(bool, cells)) < width and all(types)
        if "class" in flags or (_TYPES.intersection(types) and (gaps or _spelt_out(types))):
            return 2
    named = all(kind in _TYPES for kind in types) and len(types) == width > 1
    return int(named and _spelt_out(types) and not _TYPES.intersection(cells))


def _spelt_out(types: list[str]) -> bool:
    return "discrete" in types or "continuous" in types
