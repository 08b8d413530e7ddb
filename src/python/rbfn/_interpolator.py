"""SciPy's interface to the library's interpolation."""

import math
import warnings
from types import GenericAlias
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core


class RBFInterpolator:
    """Interpolates or smooths scattered data, as `scipy.interpolate.RBFInterpolator` does.

    Parameters
    ----------
    y : (points, dimensions) array_like
        The coordinates of the data.
    d : (points, ...) array_like
        The values there, real or complex.
    neighbors : int, optional
        Has no effect but a warning: the problem is always solved with all points. In up to three
        dimensions, that takes time and memory close to linear in their number.
    smoothing : float or (points,) array_like
        0 passes through the data, and more comes closer to the polynomial.
    kernel : str
        One of SciPy's, or any other of rbfn's.
    epsilon : float, optional
        It multiplies the distances. Kernels that have a width need it; the others default to 1.
    degree : int, optional
        Of the added polynomial, or -1 for none. By default the kernel's least, and at least 0.

    Raises
    ------
    numpy.linalg.LinAlgError
        If the equations have no solution, or rounding would ruin it. This is a ValueError.
    """

    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self, y: ArrayLike, d: ArrayLike, neighbors: int | None = None,
                 smoothing: ArrayLike = 0.0, kernel: str = "thin_plate_spline",
                 epsilon: float | None = None, degree: int | None = None) -> None:
        self.y = np.array(y, dtype=float)
        if self.y.ndim != 2:
            raise ValueError("`y` must be a 2-dimensional array, with a row for each point")
        points = len(self.y)
        self.d_dtype = np.complex128 if np.iscomplexobj(d) else np.float64
        values = np.array(d, dtype=self.d_dtype, order="C")
        if values.shape[:1] != (points,):
            raise ValueError(f"the first axis of `d` must have length {points}, as that of `y`")
        self.d_shape = values.shape[1:]
        # The real and the imaginary parts are targets of their own.
        self.d = values.reshape(points, math.prod(self.d_shape)).view(float)
        if np.shape(smoothing) not in ((), (points,)):
            raise ValueError(f"`smoothing` must be a scalar or have shape ({points},)")
        self.smoothing = np.full(points, smoothing, dtype=float)

        self.kernel = kernel.lower()
        if epsilon is None and not _core.is_scale_free(self.kernel):
            raise ValueError(f"`epsilon` must be specified for the {self.kernel} kernel")
        self.epsilon = 1.0 if epsilon is None else float(epsilon)
        least = _core.least_degree(self.kernel)
        self.degree = max(least, 0) if degree is None else int(degree)
        if -1 < self.degree < least:
            warnings.warn(f"`degree` should not be below {least} for the {self.kernel} kernel, "
                          "or there may be no single solution", stacklevel=2)
        self.neighbors = neighbors
        if neighbors is not None:
            warnings.warn("rbfn ignores `neighbors` and solves the global problem, with all "
                          "points, so its values differ from SciPy's local ones", stacklevel=2)
        for name, array in ("y", self.y), ("d", self.d):
            if not np.isfinite(array).all():
                raise ValueError(f"`{name}` must be finite; leave out the points that are not")
        try:
            self._model = _core.interpolate(self.y, self.d, self.kernel, self.epsilon, self.degree,
                                            self.smoothing)
        except ValueError as error:
            raise np.linalg.LinAlgError(error) from None

    def __call__(self, x: ArrayLike) -> NDArray[Any]:
        """The values at the (count, dimensions) points `x`, with the shape (count, ...) of `d`."""
        points = np.asarray(x, dtype=float, order="F")
        if points.ndim != 2:
            raise ValueError("`x` must be a 2-dimensional array, with a row for each point")
        values = self._model.predict(points, 0)
        if self.d_dtype is np.complex128:
            values = np.ascontiguousarray(values).view(complex)
        return values.reshape(len(points), *self.d_shape)
