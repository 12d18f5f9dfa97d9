"""What a backend in Python imports. docs/python.md describes it.

Each class has the members of its struct in backend.h as attributes. An enum's value is the end of
its name in lower case, such as "to_even" for QC_TIES_TO_EVEN, and a mask is a set of those.
"""

from types import SimpleNamespace
from typing import Any


class Kernel(SimpleNamespace):
    """A qc_kernel, from keywords. Those left out are zero."""


class Device(SimpleNamespace):
    """A qc_device_info, from keywords. It needs a name."""


class Parameters(SimpleNamespace):
    """A qc_open_parameters, whose `options` are a dictionary."""


class Tensor(SimpleNamespace):
    """A qc_tensor. `array` is its elements as its layout has them, `data` the bytes of its buffer,
    and `guarded` those bytes with both guard bands. All three are views of one memory."""

    def __setattr__(self, name: str, value: Any) -> None:
        # `tensor.array += 1` assigns the same array again.
        held = getattr(self, name, None)
        if name in ("array", "data", "guarded") and held is not None and value is not held:
            raise AttributeError(f"a tensor's {name} cannot be replaced; write into it, as in "
                                 f"{name}[...] = result")
        super().__setattr__(name, value)


class Window(SimpleNamespace):
    """A qc_window."""


class Stage(SimpleNamespace):
    """A qc_stage. Its methods import NumPy late, so that calls.py can report that it is missing."""

    def store(self, *results: Any) -> None:
        """Checks the results, and copies them into the outputs. A dynquant has its codes, scales
        and zero points; a symmetric one needs no zero points. Any other op has one result."""
        from qconform import stages
        stages.store(self, results)

    def weight_codes(self) -> Any:
        """The weights with one in each element, also where `weights.array` has two in a byte."""
        from qconform import stages
        return stages.weight_codes(self)


class Problem(SimpleNamespace):
    """A qc_problem."""


class Expectation(SimpleNamespace):
    """A qc_expectation. `lowest` and `highest` are flat arrays of the tensor's type, and `gaps` is
    a list of (element, below, above)."""


class Outcome(Exception):
    """Raise one of the classes below, with the reason, where C would return a qc_outcome."""

    number = 6  # raised itself, it counts as Invalid


class MissingFeature(Outcome):
    """QC_SKIP_FEATURE"""

    number = 1


class PastLimit(Outcome):
    """QC_SKIP_LIMIT"""

    number = 2


class Declined(Outcome):
    """QC_SKIP_DECLINED"""

    number = 3


class NotBuilt(Outcome):
    """QC_SKIP_NOT_BUILT"""

    number = 4


class Refused(Outcome):
    """QC_REFUSED"""

    number = 5


class Invalid(Outcome):
    """QC_INVALID"""

    number = 6


class DeviceError(Outcome):
    """QC_ERROR"""

    number = 7


class OutOfMemory(Outcome):
    """QC_OUT_OF_MEMORY. Python's MemoryError counts as this too."""

    number = 8


class Unable(Outcome):
    """QC_UNABLE"""

    number = 9
