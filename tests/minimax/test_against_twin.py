import random
from fractions import Fraction

import pytest

import daexact as dx
from tests.minimax import twin

OBJECTIVES = ["risk", "excess", "failure"]


def random_worlds(rng, *, labels, loss="zero-one", rows=None, sources=1):
    """Return worlds that each write the same three points in an order of their own."""
    named = None if rows else rng.choice([None, dx.Thresholds(), dx.Intervals(), dx.AllFunctions()])
    rows = rows or [[rng.randint(0, 1) for _ in range(3)] for _ in range(3)]
    uniform = rng.random() < 0.4  # Then a draw only rules worlds out.
    worlds = []
    for _ in range(rng.randint(2, 4)):
        order = rng.sample(range(3), 3)
        target, *rest = (
            dx.Distribution(
                order,
                weights=[1] * 3 if uniform else rng.sample([0, 0, 1, 1, 2, 3], 3),
                labels=rng.choices(labels, k=3),
            )
            for _ in range(1 + sources)
        )
        hypotheses = named or dx.Table([[row[x] for x in order] for row in rng.sample(rows, 3)])
        worlds.append(
            dx.Case(target=target, sources=rest, hypotheses=hypotheses, loss=loss, points=order)
        )
    return worlds


def compare(worlds, outputs, n, target_labels, proper, objective):
    found = dx.minimax(worlds, n=n, target_labels=target_labels, proper=proper, objective=objective)
    game = (outputs, n, target_labels, objective)
    assert twin.learner_values(worlds, found.learner, *game) == found.by_world
    assert max(found.by_world) == found.value == twin.bayes_value(worlds, found.prior, *game)
    assert sum(found.prior) == 1 and min(found.prior) >= 0
    return found.value


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("proper", [False, True])
def test_zero_one_loss_equals_the_game_on_ordered_samples(objective, proper):
    for seed in range(16):
        rng = random.Random(f"{objective} {proper} {seed}")
        n = rng.choice([(0, 0), (0, 3), (2, 0), (1, 2), (1, 1, 1), (0, 2, 1)])
        labels = rng.choice([[0, 1], [0, 1, "1/2", "1/3"]])
        worlds = random_worlds(rng, labels=labels, sources=len(n) - 1)
        outputs = twin.members(worlds[0]) if proper else twin.functions(worlds)
        labelled = rng.random() < 0.5
        value = compare(worlds, outputs, n, labelled, proper, objective)
        if seed < 3:
            assert value == twin.value(worlds, outputs, n, labelled, objective)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("loss", ["absolute", "squared"])
def test_proper_learners_under_other_losses(loss, objective):
    for seed in range(8):
        rng = random.Random(seed)
        rows = [[0, 1, 2], ["1/2", 0, 0], [1, 1, "3/2"]] if seed % 2 else None
        worlds = random_worlds(rng, labels=[0, "1/2", 2], loss=loss, rows=rows)
        compare(worlds, twin.members(worlds[0]), (1, 1), seed % 3 == 0, True, objective)


@pytest.mark.parametrize("objective", ["risk", "excess"])
def test_under_absolute_loss_predictions_between_the_labels_gain_nothing(objective):
    for seed in range(5):
        worlds = random_worlds(random.Random(seed), labels=[0, 1, 2], loss="absolute")
        outputs = twin.functions(worlds, [Fraction(top, 2) for top in range(5)])
        compare(worlds, outputs, (1, 1), False, False, objective)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_worlds_on_different_points_are_placed_on_all_of_them(objective):
    def on(points, labels):
        domain = dx.Distribution(points, weights=[1, 2], labels=labels)
        return dx.Case(target=domain, sources=[domain], hypotheses=dx.Thresholds())

    worlds = [on([0, 1], [1, 0]), on([2, 1], [0, 1]), on([2.0, "0/3"], [1, 0])]
    compare(worlds, twin.functions(worlds), (0, 1), False, False, objective)
    thresholds = [{x: int(x <= t) for x in range(3)} for t in range(-1, 3)]
    compare(worlds, thresholds, (0, 1), False, True, objective)
