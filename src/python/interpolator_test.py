import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest
import scipy.interpolate

from rbfn import RBFInterpolator

LEAST_DEGREE = {"linear": 0, "thin_plate_spline": 1, "cubic": 1, "quintic": 2, "multiquadric": 0,
                "inverse_multiquadric": -1, "inverse_quadratic": -1, "gaussian": -1}


def spread_points(random, dimensions):
    """A jittered grid keeps the system well conditioned."""
    side = {1: 12, 2: 6, 3: 5}[dimensions]
    grid = np.indices([side] * dimensions).reshape(dimensions, -1).T
    return grid + 0.4 * random.random(grid.shape)


@pytest.mark.filterwarnings("ignore:`degree` should not")
@pytest.mark.parametrize("kernel", LEAST_DEGREE)
def test_it_agrees_with_scipy_for_every_degree_shape_and_smoothing(kernel):
    random = np.random.default_rng(1)
    shapes = itertools.cycle([(), (1,), (3,), (2, 2), ()])
    for dimensions, degree, form in itertools.product([1, 2, 3], [None, -1, 0, 1, 2, 3], range(4)):
        y = spread_points(random, dimensions)
        d = random.normal(size=(len(y), *next(shapes)))
        d = d + 1j * random.normal(size=d.shape) if form == dimensions else d
        each = random.random(len(y))
        options = {"kernel": kernel, "degree": degree, "epsilon": 1.3,
                   "smoothing": [0, 0.1, each + 0.01, each * (each > 0.5)][form]}
        x = y.max() * random.random((9, dimensions))
        expected = scipy.interpolate.RBFInterpolator(y, d, **options)(x)
        actual = RBFInterpolator(y, d, **options)(x)
        assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
        assert np.abs(actual - expected).max() < 1e-8 * np.abs(expected).max(), options


def test_many_points_are_interpolated_or_smoothed_each_as_told():
    random = np.random.default_rng(2)
    y = random.random((15_000, 2))
    d = np.sin(5 * y[:, 0]) * y[:, 1]
    d[0] += 10
    smoothing = np.zeros(len(y))
    smoothing[0] = 1e6
    misses = RBFInterpolator(y, d, smoothing=smoothing)(y) - d
    assert np.abs(misses[1:]).max() < 1e-4
    assert misses[0] == pytest.approx(-10, abs=1e-3)


def test_any_layout_gives_the_same_and_no_point_gives_nothing():
    y = spread_points(np.random.default_rng(3), 2).astype(np.float32)
    model = pickle.loads(pickle.dumps(RBFInterpolator(y, y[:, 0] ** 2)))
    expected = model(y.astype(float))
    frozen = y.astype(float)
    frozen.flags.writeable = False
    packed = np.zeros(len(y), dtype=[("flag", "u1"), ("point", "f8", 2)])
    packed["point"] = y
    for x in (y, y.tolist(), np.asfortranarray(frozen), frozen, frozen[::-1].copy()[::-1],
              np.repeat(frozen, 2, axis=1)[:, ::2], frozen.astype(">f8"), packed["point"]):
        assert np.array_equal(model(x), expected)
    assert model(np.empty((0, 2))).shape == (0,)


def test_neighbors_and_low_degrees_warn():
    with pytest.warns(UserWarning, match="global problem"):
        RBFInterpolator([[0], [1], [2]], [0, 1, 4], neighbors=2)
    with pytest.warns(UserWarning, match="should not be below 1"):
        RBFInterpolator([[0], [1], [3]], [0, 1, 4], kernel="cubic", degree=0)


@pytest.mark.parametrize("y, d, options, error, words", [
    ([[0, 0], [1, 1], [2, 2]], [0, 1, 2], {}, np.linalg.LinAlgError, "collinear"),
    ([[0], [0], [1]], [0, 1, 2], {}, np.linalg.LinAlgError, "same inputs"),
    ([[0], [0], [1]], [0, 1, 2], {"degree": -1}, np.linalg.LinAlgError, "singular"),
    ([[0], [1], [2]], [0, np.nan, 2], {}, ValueError, "`d` must be finite"),
    ([[0], [1]], [0, 1], {"kernel": "gaussian"}, ValueError, "epsilon"),
    ([[0], [1]], [0, 1], {"kernel": "bell"}, ValueError, "thin_plate_spline"),
    ([[0], [1]], [0, 1], {"degree": -2}, ValueError, "degree"),
    ([[0], [1]], [0, 1, 2], {}, ValueError, "length 2"),
    (np.random.default_rng(4).random((200_000, 5)), np.zeros(200_000), {}, MemoryError, "GB")])
def test_bad_problems_are_refused_with_their_cause(y, d, options, error, words):
    with pytest.raises(error, match=words):
        RBFInterpolator(y, d, **options)


def test_it_needs_numpy_alone(tmp_path):
    code = ("import sys; sys.modules.update(scipy=None, sklearn=None, pandas=None); import rbfn;"
            "print(rbfn.RBFInterpolator([[0], [1]], [1, 3])([[2]]).round(9))")
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) == b"[5.]\n"
