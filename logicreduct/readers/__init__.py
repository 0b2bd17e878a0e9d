"""Files and data frames as named columns of text, with what the file declares about them."""

from logicreduct.readers.formats import read_sheet
from logicreduct.readers.frames import read_frame
from logicreduct.readers.sheet import FileOptions, Sheet, TextColumn

__all__ = ["FileOptions", "Sheet", "TextColumn", "read_frame", "read_sheet"]
