"""The knight's growth rate on a square board by SciPy's eigsh, on one eighth of the board: eigsh.py SIDE"""

import sys

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from scipy.sparse.linalg import eigsh

side = int(sys.argv[1])
half = (side + 1) // 2
rows, columns = np.tril_indices(half)


def orbit(row: NDArray[np.int64], column: NDArray[np.int64]) -> NDArray[np.int64]:
    """The number of each square's orbit."""
    row, column = np.minimum(row, side - 1 - row), np.minimum(column, side - 1 - column)
    high, low = np.maximum(row, column), np.minimum(row, column)
    return high * (high + 1) // 2 + low


roots = np.sqrt(np.bincount(orbit(*np.indices((side, side))).ravel()))
sources, targets = [], []
for down, right in [(a * x, b * y) for a, b in [(1, 2), (2, 1)] for x in (1, -1) for y in (1, -1)]:
    row, column = rows + down, columns + right
    legal = (row >= 0) & (row < side) & (column >= 0) & (column < side)
    sources.append(np.flatnonzero(legal))
    targets.append(orbit(row[legal], column[legal]))
sources, targets = np.concatenate(sources), np.concatenate(targets)
# Scaling by the roots of the orbits' sizes makes the folded matrix symmetric.
matrix = coo_matrix((roots[sources] / roots[targets], (sources, targets))).tocsr()
print(eigsh(matrix, k=1, which="LA", v0=roots, tol=1e-12, return_eigenvectors=False)[0])
