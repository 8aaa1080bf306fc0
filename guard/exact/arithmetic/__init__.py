"""Values that a reply works out from others: sums, differences, multiples, shares, spans and deadlines."""

from factbound.guard.exact.arithmetic.totals import Holdings
from factbound.guard.exact.arithmetic.working import NO_WORKING, Working, work_out

__all__ = ["NO_WORKING", "Holdings", "Working", "work_out"]
