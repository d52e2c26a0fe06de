"""Settling a claim at each setting of its constants."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain

from daexact._budget import OutOfTime, checkpoint, counted_off, for_share_of_time, share_of_time
from daexact._claims import tree
from daexact._claims.builtins import constant_value
from daexact._claims.checking import Check, check_case, quantified_text
from daexact._claims.printing import formula, to_text
from daexact._claims.settings import Setting, settings_text, with_setting
from daexact._display.blocks import Block, Paragraph
from daexact._display.cases import case_summary, counted
from daexact._display.numbers import short_text
from daexact._exact.reals import Irrational, enclosure
from daexact._model.case import StoredClaim
from daexact._verdicts.verdict import Verdict
from daexact.certificates.checker import Checker
from daexact.certificates.format import Certificate, Exclusion
from daexact.certificates.goals import Event, Goal, failures, statements
from daexact.certificates.rechecking import accept, loss_scope
from daexact.certificates.terms import Outside
from daexact.errors import TooLarge, Undefined
from daexact.prover.deciding import Possible, decide
from daexact.prover.examples import Example, simplest, sketch_of
from daexact.prover.explaining import explained, is_readable
from daexact.prover.hunting import Hunt
from daexact.prover.results import Decision, Proof
from daexact.prover.shrinking import shrunk
from daexact.prover.sketches import Sketch, gives
from daexact.prover.sweeping import Sweep

# Shares of the time left. Each leaves some for what follows, and last for confirming the result.
_DECIDING, _HUNTING, _ROUNDING, _SWEEPING = 0.8, 0.9, 0.4, 0.5
UNDEFINED = "the claim is undefined on some case; guard it with `assume` or `if`"


@dataclass
class Attempt:
    """What became of each way in which a claim could fail. `reason` says why one is still open."""

    excluded: list[tuple[Goal, Exclusion]] = field(default_factory=list)
    false: list[Possible] = field(default_factory=list)
    undefined: list[Possible] = field(default_factory=list)
    reason: str = ""

    @property
    def is_proof(self) -> bool:
        return not (self.false or self.undefined or self.reason)


def attempt(claim: tree.Claim, beta: Fraction | None, *, readable: bool = False) -> Attempt:
    found = Attempt()
    for event in failures(claim):
        try:
            goal = Goal(claim, event, beta)
            outcome = decide(goal, readable=readable)
            if isinstance(outcome, Exclusion):
                found.excluded.append((goal, outcome))
                continue
            if beta is not None:
                found.reason = f"the {short_text(beta)}-triangle inequality does not give a proof"
                # Zero-one loss is among these losses, and there the answer is exact.
                outcome = decide(Goal(claim, event, None))
            if isinstance(outcome, Possible):
                (found.false if event.kind == "false" else found.undefined).append(outcome)
        except (Outside, TooLarge, OutOfTime) as obstacle:
            found.reason = obstacle_text(obstacle)
            if isinstance(obstacle, OutOfTime):
                break
    return found


def obstacle_text(obstacle: Exception) -> str:
    if isinstance(obstacle, OutOfTime):
        return "time ran out; allow more with --timeout"
    if isinstance(obstacle, Outside):
        return f"the claim is outside what can be decided, since {obstacle}"
    return str(obstacle)[0].lower() + str(obstacle)[1:].rstrip(".")


class Settling:
    def __init__(
        self, claim: tree.Claim, combinations: list[Setting], beta: Fraction | None
    ) -> None:
        self.claim, self.combinations, self.beta = claim, combinations, beta
        self.domains = claim.domain_count
        self._shown = len(combinations) // 2
        self._attempts: list[Attempt] = []

    def decision(self) -> Decision:
        try:
            return self._decision()
        except (Outside, TooLarge, OutOfTime) as obstacle:
            reason = obstacle_text(obstacle)
            return Decision(Verdict.UNKNOWN, self.claim, "nothing is shown", reason)

    def _decision(self) -> Decision:
        reason, count = "", len(self.combinations)
        attempts = (
            attempt(self._at(index), self.beta, readable=index == self._shown)
            for index in counted_off(range(count), count, "Trying each constant")
        )
        for index, found in enumerate(for_share_of_time(_DECIDING, attempts)):
            if found.false and (refuted := self._refuted(index, found)) is not None:
                return refuted
            if found.false:
                found.reason = "the evaluator could not confirm the counterexample that was found"
            self._attempts.append(found)
            reason = reason or found.reason
        if reason or len(self._attempts) < count:
            return self._hunted(reason or obstacle_text(OutOfTime()))
        if not all(found.is_proof for found in self._attempts):
            return self._undefined("it is never false where it has a value", None)
        return self._proved()

    def _at(self, index: int) -> tree.Claim:
        checkpoint()
        return with_setting(self.claim, self.combinations[index])

    def _gets(self, index: int, verdict: Verdict) -> Callable[[Sketch], bool]:
        return gives(self._at(index), verdict)

    def _refuted(self, index: int, found: Attempt) -> Decision | None:
        serves = self._gets(index, Verdict.REFUTED)
        example = simplest(found.false, self.domains, serves)
        if example is None:
            return None
        # A part that is still open might fail on fewer points.
        example = Example(example.sketch) if found.reason else example
        return refutation(self.claim, self.combinations[index], example)

    def _hunted(self, reason: str) -> Decision:
        done = {i for i, found in enumerate(self._attempts) if not found.reason}
        unsettled = [i for i in range(len(self.combinations)) if i not in done]
        combinations = [self.combinations[i] for i in unsettled]
        hunt = Hunt(self.claim, combinations, self.beta)
        sweep = Sweep(self.claim, combinations, hunt.most_rows)
        leads = chain(
            for_share_of_time(_ROUNDING, self._rounded(unsettled)),
            for_share_of_time(_SWEEPING, sweep),
        )
        with share_of_time(_HUNTING):
            hit = hunt.run(Verdict.REFUTED, leads=leads if self.beta is None else None)
        if hit:
            index = unsettled[hit[0]]
            sketch = shrunk(hit[1], self._gets(index, Verdict.REFUTED), merge_points=True)
            return refutation(self.claim, self.combinations[index], Example(sketch, hunt.fewest))
        place, scope = hunt.seen.get(Verdict.UNKNOWN), hunt.scope(sweep.covered)
        if place is not None or any(found.undefined for found in self._attempts):
            return self._undefined(scope, place and (unsettled[place[0]], place[1]), reason)
        if done:
            scope += f"; none at all at {len(done):,} of the {len(self.combinations):,} settings"
        if hunt.seen and Verdict.HOLDS not in hunt.seen and not sweep.applies:
            scope += "; none of them met the premises"
        return Decision(Verdict.UNKNOWN, self.claim, scope, reason)

    def _rounded(self, indices: Sequence[int]) -> Iterator[Sketch]:
        """Yield cases that refute the claim, found with its irrational constants rounded."""
        for index in indices:
            checkpoint()
            claim, serves = self._at(index), self._gets(index, Verdict.REFUTED)
            if (nearby := tree.rewrite(claim, _rational)) != claim:
                found = attempt(nearby, None).false
                if example := simplest(found, self.domains, serves):
                    yield example.sketch

    def _undefined(
        self, scope: str, place: tuple[int, Sketch] | None, further_reason: str = ""
    ) -> Decision:
        for index, found in enumerate(self._attempts):
            if found.undefined and place is None:
                serves = self._gets(index, Verdict.UNKNOWN)
                example = simplest(found.undefined, self.domains, serves)
                place = example and (index, example.sketch)
        reason = f"{UNDEFINED}. Also, {further_reason}" if further_reason else UNDEFINED
        if place is None:
            return Decision(Verdict.UNKNOWN, self.claim, scope, reason)
        setting = self.combinations[place[0]]
        check = confirmed(self.claim, setting, place[1], Verdict.UNKNOWN)
        return Decision(
            Verdict.UNKNOWN,
            self.claim,
            scope,
            reason,
            undefined=check.case,
            check=check,
            setting=setting,
        )

    def _proved(self) -> Decision:
        is_open = False
        for index in range(len(self.combinations)):
            met = self._premises_met(index)
            if isinstance(met, Sketch):
                return self._certified(index, met)
            is_open |= met is None
        scope = loss_scope(self.claim, self.beta) + quantified_text(self.claim, self.combinations)
        if is_open:
            reason = "no case was found that meets the premises"
            return Decision(Verdict.UNKNOWN, self.claim, f"never false {scope}", reason)
        for index, found in enumerate(self._attempts):
            exclusions = [exclusion for _, exclusion in found.excluded]
            Checker(self.beta).check_claim(self._at(index), exclusions)
        return Decision(Verdict.INAPPLICABLE, self.claim, f"nothing meets the premises, {scope}")

    def _premises_met(self, index: int) -> Sketch | Exclusion | None:
        """Return a case that meets the premises, a checked proof that none does, or neither."""
        claim, serves = self._at(index), self._gets(index, Verdict.HOLDS)
        if serves(plain := Sketch(((1,),) * self.domains, ((0,),) * self.domains, ((0,),))):
            return plain
        event = Event("reached", len(statements(claim)) - 1)
        for beta in dict.fromkeys((self.beta, None)):
            outcome = decide(Goal(claim, event, beta))
            if isinstance(outcome, Exclusion) and beta == self.beta:
                Checker(beta).check_event(claim, event, outcome)
                return outcome
        if isinstance(outcome, Possible) and serves(sketch := sketch_of(outcome, self.domains)):
            return sketch
        hit = Hunt(claim, [{}], self.beta).run(Verdict.HOLDS)
        return hit and hit[1]

    def _certified(self, index: int, example: Sketch) -> Decision:
        certificate = Certificate(
            self.claim.text,
            grids(self.combinations),
            self.beta,
            [[exclusion for _, exclusion in found.excluded] for found in self._attempts],
            example.case().to_toml(),
            index,
        )
        accepted = accept(certificate)
        lines: list[Block] = []
        if len(self.combinations) > 1:
            at = settings_text([self.combinations[self._shown]])
            lines.append(Paragraph(f"This is for {at}. Each other setting has a proof of its own."))
        shown = self._attempts[self._shown]
        try:
            lines += list(proof_lines(shown))
        except OutOfTime:
            lines = [Paragraph("The proof was rechecked, but no time was left to write it out.")]
        proof = Proof(certificate, method(shown), accepted.every_metric_loss, lines)
        return Decision(accepted.verdict, self.claim, accepted.scope, proof=proof)


def _rational(node: tree.Node) -> tree.Node:
    with suppress(Undefined):
        value = constant_value(node) if isinstance(node, tree.Operation | tree.Call) else None
        if isinstance(value, Irrational):
            return tree.Number(enclosure(value).low.limit_denominator(10**15))
    return node


def grids(combinations: Sequence[Setting]) -> dict[str, list[Fraction]]:
    """Return each constant's values, from which `settings` makes the combinations again."""
    return {name: list(dict.fromkeys(s[name] for s in combinations)) for name in combinations[0]}


def method(found: Attempt) -> str:
    if any(exclusion.frames for _, exclusion in found.excluded):
        return "patterns"
    return "steps" if all(is_readable(e) for _, e in found.excluded) else "cases"


def proof_lines(found: Attempt) -> Iterator[Block]:
    for goal, exclusion in found.excluded:
        if goal.event.kind == "undefined" or len(found.excluded) > 1:
            is_value = goal.event.kind == "undefined"
            yield Paragraph("This always has a value:" if is_value else "This is always true:")
            yield formula(goal.statement)
        checkpoint()
        yield from explained(goal, exclusion)
    yield Paragraph("Every step was rechecked in rationals.")


def confirmed(claim: tree.Claim, setting: Setting, sketch: Sketch, verdict: Verdict) -> Check:
    """Check a case as `daexact check` would. The case holds the claim, its constants defined."""
    values = "".join(f"{name} = {to_text(tree.Number(value))}; " for name, value in setting.items())
    case = sketch.case().replace(claims=[StoredClaim(values + claim.text, verdict.value)])
    check = check_case(claim.text, case, constants=setting)
    if check.verdict != verdict:
        raise AssertionError(f"The evaluator gives {check.verdict} where {verdict} was found.")
    return check


def refutation(claim: tree.Claim, setting: Setting, example: Example) -> Decision:
    check = confirmed(claim, setting, example.sketch, Verdict.REFUTED)
    is_smallest = example.sketch.points <= example.fewest_possible
    remark = "No counterexample with deterministic labels has fewer points."
    if not is_smallest:
        remark = "It is not settled whether fewer points would do"
        if example.fewest_possible > 1:
            remark += f", but it takes at least {counted(example.fewest_possible, 'point')}"
        remark += "."
    return Decision(
        Verdict.REFUTED,
        claim,
        f"false on the case below ({case_summary(check.case)})",
        counterexample=check.case,
        check=check,
        is_smallest=is_smallest,
        setting=setting,
        remark=remark,
    )
