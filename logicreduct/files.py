"""Write a file whole, or leave the old one untouched."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from logicreduct.errors import RunError

FilePath = str | os.PathLike[str]


@contextmanager
def replacing(target: FilePath | BinaryIO) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `target` when the block ends without an error.

    An open file, a pipe or a device is written to directly.
    """
    if not isinstance(target, str | os.PathLike):
        yield target
        return
    try:
        path = Path(target)
        if path.exists() and not path.is_file():
            with path.open("wb") as stream:
                yield stream
            return
        path = path.resolve()
        draft = path.with_name(f".{uuid.uuid4().hex}.part")
        try:
            with draft.open("xb") as stream:
                if path.exists():
                    shutil.copymode(path, draft)
                yield stream
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RunError(f"cannot write {target}: {error.strerror or error}") from error
