"""How the package behaves in a process that is not its own."""

import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import rbfn

POINTS = np.random.default_rng(1).random((1500, 4))
VALUES = POINTS.sum(axis=1) ** 2


def run(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, timeout=120,
                          stdout=subprocess.PIPE, text=True).stdout


def test_ctrl_c_ends_a_fit_that_would_take_minutes_and_python_goes_on(tmp_path):
    # The timer's thread can only run if the fit has released the GIL.
    assert run("""
import os, signal, threading
import numpy as np, rbfn
x = np.random.default_rng(1).random((200_000, 4))
model = rbfn.RBFRegressor(model="mlp", epochs=1_000_000)
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts without it.
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    model.fit(x, x[:, 0])
except KeyboardInterrupt:
    print(rbfn.RBFInterpolator([[0], [1]], [1, 3])([[2]]).round(9))
""", tmp_path) == "[5.]\n"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_child_of_a_fork_gets_the_same_bits():
    expected = rbfn.RBFInterpolator(POINTS, VALUES)(POINTS / 2)
    if (child := os.fork()) == 0:
        os._exit(not np.array_equal(rbfn.RBFInterpolator(POINTS, VALUES)(POINTS / 2), expected))
    assert os.waitpid(child, 0)[1] == 0


def test_threads_share_the_library_and_numpys_blas():
    expected = rbfn.RBFInterpolator(POINTS, VALUES)(POINTS / 2)
    square = POINTS @ POINTS.T
    agreed = []

    def work():
        agreed.append(np.allclose(square @ square, POINTS @ (POINTS.T @ POINTS) @ POINTS.T))
        agreed.append(np.allclose(rbfn.RBFInterpolator(POINTS, VALUES)(POINTS / 2), expected))

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert agreed == [True] * 8


def test_the_manuals_examples_print_what_it_says(tmp_path):
    root = Path(__file__).parents[2]
    (tmp_path / "examples").symlink_to(root / "examples")
    page = (root / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", page, flags=re.S)
    assert len(examples) == page.count("```python") > 0
    for code, output in examples:
        assert run(code, tmp_path) == output
