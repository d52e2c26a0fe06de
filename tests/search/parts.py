"""The inner parts of a search, as `search` itself builds them."""

from daexact import limits
from daexact._language.settings import read_claim
from daexact._search.job import _Job
from daexact._search.space import space_for


def job_for(text, hypotheses, points, denominator, constants=None, **options):
    claim, settings = read_claim(text, constants)
    options |= {"points": points, "denominator": denominator}
    space = space_for(claim, settings[0], hypotheses, **options)
    return _Job(claim, settings, space, limits.CLUSTER_STEPS)


def route_for(*arguments, **options):
    job = job_for(*arguments, **options)
    return job.route_at(job.settings[0])
