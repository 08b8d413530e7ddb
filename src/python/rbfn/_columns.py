"""From a pandas frame's columns to the library's."""

from typing import Any

import numpy as np

from . import _core

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"datetime64", "datetime", "date"}


def is_frame(table: Any) -> bool:
    return hasattr(table, "iloc") and table.ndim == 2


def number_column(name: str, values: Any) -> _core.Column:
    return _core.Column(name, "number", np.ascontiguousarray(values, dtype=float), [])


def label_text(label: Any) -> str:
    """Whole numbers become floats beside a missing cell, and must stay the same labels."""
    return str(int(label)) if isinstance(label, float) and label.is_integer() else str(label)


def _type_of(series: Any) -> str:
    import pandas as pd
    kind = pd.api.types.infer_dtype(series)
    if kind == "string" and series.dropna().str.fullmatch(r"\d{4}-\d\d-\d\d([T ]\d.*)?").all():
        return "date"
    if kind == "complex":
        raise ValueError(f"column '{series.name}' holds complex numbers")
    return ("number" if kind in _NUMBERS or kind.startswith("timedelta") else
            "date" if kind in _DATES else "time" if kind == "time" else "text")


def frame_column(name: str, series: Any, fitted_type: str | None = None) -> _core.Column:
    """The column as its own dtype says, or as the type that a model was fitted to."""
    import pandas as pd
    column_type = fitted_type or _type_of(series)
    spellings = []
    if column_type == "text":
        codes, labels = pd.factorize(series)
        values = pd.Series(codes).where(codes >= 0)
        spellings = [label_text(label) for label in labels]
    elif column_type == "date":
        if _type_of(series) == "number" and series.notna().any():
            raise ValueError(f"column '{name}' holds numbers, but the model was fitted to dates")
        moments = pd.to_datetime(series.astype(object), utc=True, format="ISO8601")
        values = (moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    elif column_type == "time":
        values = pd.to_timedelta(series.map(str, na_action="ignore")) / pd.Timedelta(hours=1)
    elif pd.api.types.infer_dtype(series).startswith("timedelta"):
        values = pd.to_timedelta(series) / pd.Timedelta(seconds=1)
    else:
        values = series
    numbers = np.ascontiguousarray(values.to_numpy(dtype=float, na_value=np.nan))
    return _core.Column(name, column_type, numbers, spellings)
