"""A file's expressions need not be as the builders leave them: folded, flat and levelled."""

import random
from contextlib import suppress
from fractions import Fraction
from itertools import product

import daexact as dx
from daexact._language import core
from daexact._language.core import TRUE, Bind, Op, Sort, Var, const, op
from daexact._language.universe import Universe
from daexact.certificates.algebra.laws import law
from daexact.certificates.algebra.logic import unfolded
from daexact.certificates.algebra.normal import Normaliser
from daexact.certificates.algebra.sorts import SETS, TermKind, kind_of
from daexact.certificates.algebra.world import World
from tests.algebra.meaning import Meaning
from tests.algebra.test_meaning import LAWS, NO_OPINION, same
from tests.differential.fitting import fitting_case
from tests.differential.plain import PlainCase

NUMBERS = [Fraction(each) for each in "-2 -1 0 0 1 1 1/2 2".split()]


def raw(rng, kind, depth):
    """Variables are few, so that loops shadow one another, and their levels are arbitrary."""

    def variable(sort):
        return Var("", sort, rng.choice((-1, 1, 1, 2)))

    def built(name, kinds):
        return Op(name, tuple(raw(rng, each, depth - 1) for each in kinds), None)

    def loop(reducer, body, over=None, test=None):
        over = over or rng.sample(list(SETS)[:4], rng.choice((1, 1, 2)))
        test = test or rng.choice((TRUE, raw(rng, "c", depth - 1)))
        variables = tuple(variable(SETS[each]) for each in over)
        return Bind(reducer, variables, tuple(over), raw(rng, body, depth - 1), test)

    if kind == "p":
        return variable(Sort.POINT)
    if kind == "k":
        return rng.choice((const(0), const(1), variable(Sort.DOMAIN)))
    if kind == "f":
        if depth > 0 and rng.random() < 0.3:
            return Op("rule", (loop("lambda", "n", [core.X], TRUE),), None)
        return rng.choice((variable(Sort.MEMBER), built("labeling", "k")))
    if kind == "c":
        if depth > 0 and rng.random() < 0.2:
            return loop(rng.choice(("all", "any")), "c")
        forms = "<:nn <=:nn ==:nn whole:n or: and:" + " not:c or:c or:cc and:cc if:ccc" * (
            depth > 0
        )
    elif depth <= 0:
        if rng.random() < 0.7:
            return rng.choice((*map(const, rng.choices(NUMBERS, k=2)), variable(Sort.REAL)))
        forms = "mass:kp at:fp apart:ffp"
    elif rng.random() < 0.3:
        return loop(rng.choice(("sum", "sum", "min", "max")), "n")
    else:
        forms = "+:n +:nn *:nn *:nnn /:nn abs:n min:n max:nn if:cnn loss:nn apart:ffp chance:fpn"
    return built(*rng.choice(forms.split()).split(":"))


def test_rewriting_and_laws_are_right_on_any_expression(seeds=range(400)):
    world, compared = World(Universe(), 2), 0
    for seed in seeds:
        rng = random.Random(seed)
        if seed % 50 == 0:
            case = fitting_case(rng, "R0(h) <= R1(h)", most_points=2, most_rows=2)
            meaning = Meaning(dx.loads(case.to_toml()))
        expr = raw(rng, rng.choice("nc"), rng.choice((1, 2, 3)))
        sets = {sort: meaning.sets[over] for over, sort in SETS.items()} | {Sort.REAL: NUMBERS}
        held = {
            Var("", sort, level): rng.choice(values)
            for sort, values in sets.items()
            for level in (-1, 1, 2)
        }
        with suppress(*NO_OPINION):
            forms = [Normaliser(world).canonical(expr)]
            if kind_of(expr) is TermKind.CONDITION:
                forms += [unfolded(expr), op("not", unfolded(op("not", expr)))]
            for form in forms:
                assert same(meaning.of(form, held), meaning.of(expr, held)), (seed, expr, form)
            for condition in filter(None, (law(world, name, [expr]) for name in LAWS)):
                assert meaning.of(unfolded(condition), held), (seed, expr, condition)
            compared += 1
    assert compared > 0.8 * len(seeds)


def rare_forms():
    """Yield what random expressions seldom are."""
    g, a = Var("", Sort.MEMBER, 1), Var("", Sort.REAL, 1)
    x, z, far = (Var("", Sort.POINT, level) for level in (-1, 1, 2))
    k = Var("", Sort.DOMAIN, 1)
    bit, label = op("at", g, x), op("at", op("labeling", const(0)), z)

    def over(reducer, variable, *factors):
        return Bind(reducer, (variable,), (core.X,), op("*", *factors), TRUE)

    for power in "1/2 -1/2 1/3 -2/3 3/2".split():
        yield op("**", op("*", const(64), a), const(Fraction(power)))
    yield from (op("sqrt", a), op("/", const(1), op("+", a, label)))
    for relation, left, right in product(("<=", "=="), (-1, 1, 2), (-1, 0, 1)):
        yield op("if", op(relation, op("*", const(left), bit), const(right)), const(1), const(0))
    yield op("if", op("<=", const(1), op("*", const(Fraction(1, 2)), a)), const(1), const(0))
    yield op("loss", bit, label)
    yield core.bind("sum", [k], [core.DOMAINS], op("*", op("+", k, a), op("mass", k, x)))
    for free in (x, far):
        gap = op("abs", op("+", bit, op("mass", const(1), z), op("at", g, free)))
        for reducer in ("sum", "max"):
            inner = over(reducer, z, op("dist", x, z), op("dist", z, far), gap)
            yield over("sum", x, op("mass", const(0), x), inner, inner)
    yield over("sum", x, op("dist", x, z), op("mass", const(0), x))
    inner = over("sum", z, op("dist", x, z), label)
    yield over("sum", x, inner, op("mass", const(0), x))
    for free, j in product((z, far), (0, 1)):  # A variable that is bound in one factor only.
        yield over("sum", x, inner, op("abs", op("+", op("dist", x, free), const(j - 2))))
        yield over("sum", x, inner, op("dist", x, free), op("mass", const(j), x))


def test_the_normal_form_is_right_on_rare_forms():
    normaliser = Normaliser(World(Universe(), 2))
    case = PlainCase([["1/6", "1/3", "1/2"], ["1/2", 0, "1/2"]], [["1/3", 1, 0]] * 2, [[0, 1, 1]])
    meaning = Meaning(dx.loads(case.to_toml()))
    sets = {sort: meaning.sets[over] for over, sort in SETS.items()} | {Sort.REAL: NUMBERS[1:]}
    for expr in rare_forms():
        form = normaliser.canonical(expr)
        for values in product(*(sets[each.sort] for each in expr.free)):
            held = dict(zip(expr.free, values, strict=True))
            assert same(meaning.of(form, held), meaning.of(expr, held)), (expr, form)
