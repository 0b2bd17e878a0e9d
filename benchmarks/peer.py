"""Desbordante's HPIValid, which finds minimal keys. As a script, it prints their number."""

import sys
import time

import desbordante


def find_keys(path: str) -> tuple[int, float, float, float]:
    """The number of keys, and the seconds of `load_data`, `execute` and `get_uccs`."""
    algorithm = desbordante.ucc.algorithms.HPIValid()
    started = time.perf_counter()
    algorithm.load_data(table=(path, ",", True))
    loaded = time.perf_counter()
    algorithm.execute()
    executed = time.perf_counter()
    keys = algorithm.get_uccs()
    return len(keys), loaded - started, executed - loaded, time.perf_counter() - executed


if __name__ == "__main__":
    print(find_keys(sys.argv[1])[0])
