"""The arrays that the kernels take, and the only constants that they take from outside this folder."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import outlook

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Keys = NDArray[np.unsignedinteger[Any]]
Rows = NDArray[Any]  # whole numbers of any width

COLUMNS = len(outlook.Outlook._fields)
TOLERANCE = outlook.TOLERANCE
