from importlib.util import find_spec

import pytest


def pytest_runtest_setup(item):
    if "pyeda" in item.name and not find_spec("pyeda"):
        pytest.skip("pyeda has no wheel for this Python; install the extra `pyeda`")
