"""Sparse arithmetic for building an index. SciPy is slow to import, so no query needs this."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tools.search.postings import Postings, Vector


def as_postings(documents: sparse.sparray) -> Postings:
    by_feature = documents.tocsc()
    starts, rows = by_feature.indptr.astype(np.int32), by_feature.indices.astype(np.int32)
    return Postings(by_feature.shape[0], starts, rows, by_feature.data.astype(np.float32))


def scale_rows(matrix: sparse.sparray, factors: Vector) -> sparse.csr_array:
    scaled = sparse.csr_array(matrix, copy=True)
    scaled.data = scaled.data * np.repeat(factors, np.diff(scaled.indptr))
    return scaled


def scale_columns(matrix: sparse.sparray, factors: NDArray[np.generic]) -> sparse.csr_array:
    scaled = sparse.csr_array(matrix, copy=True)
    scaled.data = scaled.data * factors[scaled.indices]
    scaled.eliminate_zeros()
    return scaled


def unit_rows(matrix: sparse.sparray) -> sparse.csr_array:
    return scale_rows(matrix, 1 / np.sqrt((matrix * matrix).sum(axis=1) + 1e-9))
