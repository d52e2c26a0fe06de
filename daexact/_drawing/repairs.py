"""Changes that make common premises true, whatever their wording.

None is chosen by reading the premise. A draw tries them, and a search inherits those that worked.
"""

from collections.abc import Callable

import numpy as np

from daexact._drawing.batches import Batch, normalised, quotient


def _equal_labels(batch: Batch) -> Batch:
    return batch._replace(labels=batch.labels[[0] * len(batch.labels)])


def _equal_masses(batch: Batch) -> Batch:
    return batch._replace(masses=batch.masses[[0] * len(batch.masses)])


def _full_support(batch: Batch) -> Batch:
    return batch._replace(masses=normalised(batch.masses + (batch.masses == 0)))


def _every_label(batch: Batch) -> Batch:
    if not batch.loss.is_zero_one:
        return batch
    return batch._replace(labels=batch.labels_of(2 * batch.chances() + 1, batch.labels))


def _realisable(batch: Batch) -> Batch:
    chosen = np.arange(len(batch.labels)) % len(batch.rows)
    return batch._replace(labels=batch.as_labels(batch.rows[chosen]))


def _label_shift(batch: Batch) -> Batch:
    """Give each source the target's law of the point given the label, and keep its labels' law."""
    joint = batch.joint()
    shares = joint.sum(axis=1, keepdims=True)
    joint = quotient(joint[0], shares[0]) * shares
    masses = normalised(joint.sum(axis=2))
    return batch._replace(masses=masses, labels=batch.labels_of(joint, batch.labels))


def _symmetric_class(batch: Batch) -> Batch:
    if batch.loss.label_set.count != 2 or not (pairs := len(batch.rows) // 2):
        return batch
    both = np.concatenate([batch.rows[:pairs], 1 - batch.rows[:pairs]])
    return batch._replace(rows=both[np.arange(len(batch.rows)) % len(both)])


REPAIRS: tuple[Callable[[Batch], Batch], ...] = (
    _symmetric_class,
    _full_support,
    _realisable,
    _every_label,
    _label_shift,
    _equal_labels,
    _equal_masses,
)
"""In the order in which they are applied. Only the first changes the class."""


def repaired(batch: Batch) -> Batch:
    for repair, wanted in zip(REPAIRS, batch.repairs, strict=False):
        if wanted.any():
            batch = batch.where(wanted, repair(batch))
    return batch
