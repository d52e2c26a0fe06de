"""The minimax game from its definition: ordered samples, every function, and z3 for the value."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import z3


def label_chances(case, domain, index):
    """With more than two labels, read the chance of each from the case's file."""
    table = case.to_table()
    label = [table["target"], *table["source"]][domain]["labels"][index]
    if isinstance(label, list):
        return list(map(Fraction, label))
    return [Fraction(label == each) for each in range(table["label_count"])]


def draws(case, domain, labelled):
    """Return the chance of each draw from one domain."""
    chances, given = {}, case.domains[domain]
    for index, mass in enumerate(given.masses):
        point = case.points[index]
        if not labelled:
            chances[point] = mass
        elif case.label_set.is_multiclass:
            for label, chance in enumerate(label_chances(case, domain, index)):
                chances[point, label] = mass * chance
        elif case.loss.name == "zero-one":
            chances[point, 1] = mass * given.labels[index]
            chances[point, 0] = mass * (1 - given.labels[index])
        else:
            chances[point, given.labels[index]] = mass
    return {draw: chance for draw, chance in chances.items() if chance}


def samples(case, n, target_labels):
    """Return the chance of each tuple of ordered samples."""
    laws = []
    for domain, size in enumerate(n):
        one = draws(case, domain, domain > 0 or target_labels)
        laws.append({s: prod(one[draw] for draw in s) for s in product(one, repeat=size)})
    return {
        joint: Fraction(prod(law[s] for law, s in zip(laws, joint, strict=True)))
        for joint in product(*laws)
    }


def members(case):
    points = [case.points[index] for index in range(len(case.points))]
    return [dict(zip(points, h, strict=True)) for h in case.family.members()]


def functions(cases, values=(0, 1)):
    points = sorted({case.points[i] for case in cases for i in range(len(case.points))})
    return [dict(zip(points, h, strict=True)) for h in product(values, repeat=len(points))]


def cost(function, case, objective):
    def risk(h):
        if case.label_set.is_multiclass:
            hits = draws(case, 0, labelled=True).items()
            return sum(chance for (point, label), chance in hits if h[point] != label)
        pairs = enumerate(zip(case.target.masses, case.target.labels, strict=True))
        return sum(p * abs(h[case.points[i]] - y) ** case.loss.power for i, (p, y) in pairs)

    if objective == "failure":
        return Fraction(risk(function) >= Fraction(1, 2))
    return risk(function) - (min(map(risk, members(case))) if objective == "excess" else 0)


def value(cases, outputs, n, target_labels, objective):
    """Solve the whole linear programme of the prior."""
    laws = [samples(case, n, target_labels) for case in cases]
    costs = {tuple(cost(h, case, objective) for case in cases) for h in outputs}
    prior = [z3.Real(f"p{world}") for world in range(len(cases))]
    solver, floors = z3.Optimize(), []
    solver.add(z3.Sum(prior) == 1, *(p >= 0 for p in prior))
    for joint in set().union(*laws):
        floors.append(z3.FreshReal())
        for row in costs:
            terms = zip(prior, laws, row, strict=True)
            solver.add(
                floors[-1] <= z3.Sum([p * z3.RealVal(law.get(joint, 0) * c) for p, law, c in terms])
            )
    best = solver.maximize(z3.Sum(floors))
    assert solver.check() == z3.sat
    return Fraction(str(best.value()))


def bayes_value(cases, prior, outputs, n, target_labels, objective):
    laws = [samples(case, n, target_labels) for case in cases]
    costs = {tuple(cost(h, case, objective) for case in cases) for h in outputs}
    return sum(
        min(
            sum(p * law.get(joint, 0) * c for p, law, c in zip(prior, laws, row, strict=True))
            for row in costs
        )
        for joint in set().union(*laws)
    )


def learner_values(cases, learner, outputs, n, target_labels, objective):
    """Run a learner on every ordered sample of every world."""
    points = [learner.points[index] for index in range(len(learner.points))]
    values = []
    for case in cases:
        chances = Counter()
        for joint, chance in samples(case, n, target_labels).items():
            law = learner(*joint)
            assert sum(probability for probability, _ in law) == 1
            for probability, hypothesis in law:
                chances[tuple(hypothesis)] += chance * probability
        taken = [(dict(zip(points, h, strict=True)), chance) for h, chance in chances.items()]
        assert all(function in outputs for function, _ in taken)
        values.append(sum(chance * cost(function, case, objective) for function, chance in taken))
    return tuple(values)
