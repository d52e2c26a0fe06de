"""Fitted models as the class. Anything with scikit-learn's `predict` will do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._budget import counted_off
from daexact._compare.categories import spelt
from daexact._compare.domains import GivenDomain
from daexact._compare.features import Feature
from daexact._compare.matching import listed
from daexact.errors import InvalidInput, quoted


def named_estimators(given: object) -> dict[str, Any] | None:
    """Return one estimator, or a list or dictionary of them, by name. None if it is not that."""
    if isinstance(given, Mapping):
        models = {str(name): model for name, model in given.items()}
    else:
        items = list(given) if isinstance(given, list | tuple) else [given]
        kinds = Counter(type(model).__name__ for model in items)
        models = {}
        for number, model in enumerate(items, 1):
            kind = type(model).__name__
            models[kind if kinds[kind] == 1 else f"{kind} {number}"] = model
    return models if models and all(hasattr(m, "predict") for m in models.values()) else None


def predicted(models: Mapping[str, Any], data: object, place: str) -> dict[str, NDArray[Any]]:
    """Return each model's predictions on data that it is given as they are."""
    return {
        name: _predictions(name, model, data, place)
        for name, model in counted_off(models.items(), len(models), f"Predicting on {place}")
    }


def predicted_on_columns(
    models: Mapping[str, Any], domain: GivenDomain, features: Sequence[Feature], side: int
) -> dict[str, NDArray[Any]]:
    """Give each model the columns that it was fitted on by name, or else all of these in order."""
    place, found = domain.sample.place, {}
    by_name = {feature.name: feature for feature in features}
    columns: dict[str, NDArray[Any]] = {}

    def column(name: str) -> NDArray[Any]:
        if name not in columns:
            columns[name] = _values(by_name[name], side)
        return columns[name]

    for name, model in counted_off(models.items(), len(models), f"Predicting on {place}"):
        wanted = [str(each) for each in getattr(model, "feature_names_in_", ())]
        if absent := [each for each in wanted if each.strip() not in by_name]:
            raise InvalidInput(
                f"The model {quoted(name)} was fitted on {listed(absent)}, but the columns to "
                f"compare are {listed(list(by_name))}."
            )
        data: Any
        if not wanted:
            data = np.column_stack([column(each) for each in by_name])
        elif _is_frame_with(domain.data, wanted):  # Its own types may matter to the model.
            data = domain.data[wanted]
            if domain.rows is not None:
                data = getattr(data, "iloc", data)[domain.rows]
        else:
            import pandas  # A model that knows its columns' names was fitted on a frame.

            data = pandas.DataFrame({each: column(each.strip()) for each in wanted})
        found[name] = _predictions(name, model, data, place)
    return found


def _is_frame_with(data: Any, names: Sequence[str]) -> bool:
    is_frame = hasattr(type(data), "iloc") or hasattr(type(data), "get_columns")
    return is_frame and set(names) <= set(getattr(data, "columns", ()))


def _values(feature: Feature, side: int) -> NDArray[Any]:
    """Return a column as numbers or text, with NaN where it is missing."""
    column = feature.sides[side]
    if feature.is_text:
        texts, places, _ = spelt([feature])[0][side]
        return np.take(np.array([*texts, np.nan], dtype=object), places)
    feature.require_numbers()
    if column.is_time:
        return np.where(column.missing, np.array("NaT", column.values.dtype), column.values)
    values = column.values.astype(np.float64) if column.values.dtype == object else column.values
    return np.where(column.missing, np.nan, values) if column.missing.any() else values


def _predictions(name: str, model: Any, data: object, place: str) -> NDArray[Any]:
    try:
        found = np.asarray(model.predict(data))
    except (ValueError, TypeError, AttributeError, KeyError) as error:
        raise InvalidInput(
            f"The model {quoted(name)} cannot predict on {place}: {error}"
        ) from error
    if found.ndim == 0 or found.size != len(found):
        raise InvalidInput(
            f"The model {quoted(name)} gives an array of shape {found.shape} on {place}. "
            "It must give one prediction for each row."
        )
    return found.ravel()
