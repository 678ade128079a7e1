"""Lets text in an info through Gymnasium's `NumpyToTorch` and its other `ArrayConversion` wrappers.

Left alone, they raise on an array of objects, which is how a vector environment holds text and `final_obs`, and they
turn a lone text into the name of a generator. What they did convert is converted as before.
"""

from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium.error import DependencyNotInstalled


def pass_text_through() -> None:
    """Register the two conversions, if those wrappers can be used at all."""
    with suppress(ImportError, DependencyNotInstalled):
        from gymnasium.wrappers.array_conversion import array_conversion

        of_numbers = array_conversion.dispatch(np.ndarray)

        def of_any_array(value: Any, xp: Any, device: Any = None) -> Any:
            if value.dtype != object:
                return of_numbers(value, xp, device)
            return np.fromiter((array_conversion(item, xp, device) for item in value), object, len(value))

        array_conversion.register(np.ndarray, of_any_array)
        array_conversion.register(str, lambda value, xp, device=None: value)
