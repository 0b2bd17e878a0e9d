"""Exact rough-set attribute reduction: every reduct, the core and a proven minimum."""

from pathlib import Path

__version__ = "0.1.0"

# In a checkout, `cli/` and `encodings/` lie beside the package instead of inside it.
if not Path(__file__).with_name("cli").is_dir():
    __path__.append(str(Path(__file__).parent.parent))
