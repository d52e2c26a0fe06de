"""A certificate, and its file. A file is not trusted: reading checks its shape and its size."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from os import PathLike
from typing import Any, NamedTuple, TypeAlias, TypeVar

from daexact import limits
from daexact._exact.rationals import fraction_text, to_fraction
from daexact._exact.reprs import ExactRepr
from daexact._storage import read_text, write_file
from daexact.certificates.formulas import Name
from daexact.errors import InvalidInput, located, quoted

FORMAT = 2
_KIND = "daexact certificate"
_JSON_NAMES = {dict: "an object", list: "a list", str: "text", int: "a whole number"}
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(/[0-9]+)?")
T = TypeVar("T")


class Step(NamedTuple):
    """A weight on a fact, or on the claim's own atom n, which is named ("claim", n)."""

    weight: Fraction
    name: Name


class WeightedSum(NamedTuple):
    """Steps whose weighted sum is a false statement about numbers."""

    steps: Sequence[Step]


class Split(NamedTuple):
    """An argument for each case of one of the formula's alternatives."""

    alternative: int
    cases: Sequence[Argument]


Argument: TypeAlias = WeightedSum | Split


class Exclusion(NamedTuple):
    """Why one way of failing is impossible."""

    argument: Argument
    frames: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class Certificate(ExactRepr):
    """A proof of `claim`, to be checked by `recheck`.

    `proofs` has, for each setting of the constants, an exclusion for each obligation.
    `example` is the text of a case that meets the premises at setting number `example_setting`.
    The proofs of `format` 1 number their constraints in another way, and cannot be checked.
    """

    claim: str
    constants: Mapping[str, Sequence[Fraction]]
    beta: Fraction | None
    proofs: Sequence[Sequence[Exclusion]] = field(repr=False)
    example: str = field(repr=False)
    example_setting: int = field(default=0, repr=False)
    format: int = field(default=FORMAT, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": _KIND,
            "format": self.format,
            "claim": self.claim,
            "constants": {k: list(map(fraction_text, v)) for k, v in self.constants.items()},
            "beta": None if self.beta is None else fraction_text(self.beta),
            "example": self.example,
            "example_setting": self.example_setting,
            "proofs": [
                [{"frames": list(map(list, frames)), **_written(a)} for a, frames in exclusions]
                for exclusions in self.proofs
            ],
        }

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write this certificate's file. One that exists is kept unless `overwrite` is set."""
        text = json.dumps(self.to_json()) + "\n"
        limits.CERTIFICATE_BYTES.enforce(len(text), "The certificate")
        write_file(path, text, overwrite=overwrite)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Certificate:
        text = read_text(path, limits.CERTIFICATE_BYTES)
        with located(path):
            try:
                contents = json.loads(text)
            except (ValueError, RecursionError):
                raise InvalidInput("is not JSON, so it is not a certificate.") from None
            return cls.from_json(contents)

    @classmethod
    def from_json(cls, contents: object) -> Certificate:
        if not isinstance(contents, dict) or contents.get("kind") != _KIND:
            raise InvalidInput("is not a certificate. `daexact prove --certificate` writes one.")
        if (version := _entry(contents, "format", int)) not in (1, FORMAT):
            raise InvalidInput(f"has format {quoted(version)}; this version reads formats 1 and 2.")
        example = _entry(contents, "example", str)
        limits.EXAMPLE_CHARACTERS.enforce(len(example), "example")
        has_beta = contents.get("beta") is not None
        return cls(
            _entry(contents, "claim", str),
            {
                name: [_number(value, name) for value in _typed(values, list, name)]
                for name, values in _entry(contents, "constants", dict).items()
            },
            _number(contents["beta"], "beta") if has_beta else None,
            [
                [_exclusion(_typed(entry, dict, "proofs")) for entry in _typed(p, list, "proofs")]
                for p in _entry(contents, "proofs", list)
            ],
            example,
            _entry(contents, "example_setting", int),
            version,
        )


def _written(argument: Argument) -> dict[str, Any]:
    if isinstance(argument, WeightedSum):
        return {"steps": [[fraction_text(weight), *name] for weight, name in argument.steps]}
    return {"split": argument.alternative, "cases": list(map(_written, argument.cases))}


def _exclusion(table: dict[str, Any]) -> Exclusion:
    frames = [
        [_typed(name, str, "frames") for name in _typed(frame, list, "frames")]
        for frame in _entry(table, "frames", list)
    ]
    return Exclusion(_argument(table, 0), frames)


def _argument(table: dict[str, Any], depth: int) -> Argument:
    limits.PROOF_DEPTH.enforce(depth, "The proof")
    if "split" not in table:
        return WeightedSum(
            [_step(_typed(step, list, "steps")) for step in _entry(table, "steps", list)]
        )
    cases = (_typed(case, dict, "cases") for case in _entry(table, "cases", list))
    return Split(_entry(table, "split", int), [_argument(case, depth + 1) for case in cases])


def _step(entries: list[Any]) -> Step:
    if len(entries) < 2 or any(type(entry) not in (str, int) for entry in entries):
        raise InvalidInput(f"The step {quoted(entries)} must be a weight, then a fact's name.")
    return Step(_number(entries[0], "A weight"), tuple(entries[1:]))


def _number(value: object, name: str) -> Fraction:
    # With exponents, a small file could spell more digits than memory holds.
    if not _PLAIN_NUMBER.fullmatch(_typed(value, str, name)):
        raise InvalidInput(f"{name} is {quoted(value)}; write it in full, as in 3 or -1/2.")
    return to_fraction(value, name)


def _entry(table: dict[str, Any], key: str, kind: type[T]) -> T:
    if key not in table:
        raise InvalidInput(f"{key} is missing.")
    return _typed(table[key], kind, key)


def _typed(value: object, kind: type[T], name: str) -> T:
    if type(value) is not kind:
        raise InvalidInput(f"{name} has {quoted(value)} where {_JSON_NAMES[kind]} belongs.")
    return value
