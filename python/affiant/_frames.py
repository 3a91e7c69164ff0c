"""Flat rows as data frames, with the same column types whatever the rows hold."""

from collections.abc import Mapping, Sequence
from datetime import date
from importlib import import_module
from typing import Any

Columns = Mapping[str, type]


def to_pandas(columns: Columns, rows: Sequence[Mapping[str, Any]]) -> Any:
    pandas = import_module("pandas")
    # Int64 has room for a missing value, so that money never becomes a float.
    types = {str: "string", int: "Int64", float: "Float64", date: "datetime64[s]"}
    return pandas.DataFrame(
        {
            name: pandas.Series([row[name] for row in rows], dtype=types[kind])
            for name, kind in columns.items()
        }
    )


def to_polars(columns: Columns, rows: Sequence[Mapping[str, Any]]) -> Any:
    return import_module("polars").DataFrame(list(rows), schema=dict(columns))
