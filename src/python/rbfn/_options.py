"""An estimator's parameters, from the table of options that the command has too."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _core


# The first is a keyword, and scikit-learn would take the second for a method.
_RENAMED = {"lambda": "lambda_", "transform": "target_transform"}


def _parameter_name(option: str) -> str:
    return _RENAMED.get(option, option.replace("-", "_"))


_TABLE = _core.options()
OPTION_OF = {_parameter_name(name): name for name, _, _ in _TABLE}

SIGNATURE = inspect.Signature(
    [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
    + [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in OPTION_OF])

HELP = "\n\nParameters\n----------\n" + "".join(
    f"{_parameter_name(name)} : {form or 'bool'}, optional\n    {text}.\n"
    for name, form, text in _TABLE)


def _text_of(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if np.ndim(value) == 1:
        return ",".join(map(_text_of, value))
    return repr(float(value)) if isinstance(value, np.floating) else str(value)


def texts_of(parameters: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The parameters that are set, as the command line would give them."""
    for name, value in parameters.items():
        if isinstance(value, Mapping):
            yield from ((OPTION_OF[name], f"{key}={_text_of(item)}") for key, item in value.items())
        elif value is not None:
            yield OPTION_OF[name], _text_of(value)
