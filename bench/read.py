"""Prints the MB a second at which numpy.loadtxt reads the rows of a BVH file.

    read.py FILE
"""

import sys
import timeit
from pathlib import Path

import numpy as np

path: Path = Path(sys.argv[1])
with path.open() as lines:
    header: int = next(n for n, line in enumerate(lines, 1) if line.startswith("Frame Time"))
seconds: list[float] = timeit.repeat(lambda: np.loadtxt(path, skiprows=header), number=1, repeat=5)
print(f"{path.stat().st_size / 1e6 / np.median(seconds):.0f}")
