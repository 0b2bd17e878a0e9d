import pytest

from logicreduct.table import read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read the file."""

    def save_and_read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return save_and_read
