from fractions import Fraction
from math import comb

import pytest

from factbound.scoring.statistics import Rate, at_least, paired_p_value, percent, points, rows_to_tell


@pytest.mark.parametrize(("successes", "total"), [(95, 100), (1, 3), (81, 263), (9_990, 10_000)])
def test_an_interval_ends_where_the_score_test_rejects(successes, total):
    rate = Rate(successes, total)
    scores = [(rate.value - end) / (end * (1 - end) / total) ** 0.5 for end in (rate.low, rate.high)]
    assert scores == pytest.approx([1.959964, -1.959964])


def test_extreme_rates_keep_their_doubt():
    assert (Rate(10, 10).low, Rate(10, 10).high) == (pytest.approx(0.7225, abs=1e-4), 1)
    assert (Rate(0, 10).low, Rate(0, 10).high) == (0, pytest.approx(0.2775, abs=1e-4))
    assert (Rate(0, 0).value, Rate(0, 0).low, Rate(0, 0).high, Rate(0, 0).to_json()) == (0, 0, 1, None)


def test_weights_move_the_rate_but_add_no_certainty():
    assert Rate.weighted(900, 1000, 100 * 10**2) == Rate(90, 100)
    uneven = Rate.weighted(50 * 10, 50 * 10 + 50, 50 * 10**2 + 50)
    assert uneven.value == pytest.approx(10 / 11)
    assert 50 < uneven.total < 100


def test_a_limit_is_met_exactly_and_not_nearly():
    assert at_least(0.02, 0.97 - 0.95)
    assert not at_least(949_999 / 1_000_000, 0.95)


@pytest.mark.parametrize("rate", [1.0, 0.97, 0.96, 0.93])
def test_the_advised_sample_is_the_smallest_that_tells(rate):
    def tells(rows):
        return not Rate(rate * rows, rows).low <= 0.95 <= Rate(rate * rows, rows).high

    needed = rows_to_tell(rate, 0.95)
    assert tells(needed)
    assert not tells(needed - 1)


@pytest.mark.parametrize(("worse", "better"), [(0, 0), (6, 0), (3, 3), (2, 9), (1100, 1000)])
def test_the_paired_test_is_the_exact_binomial(worse, better):
    tail = Fraction(
        sum(comb(worse + better, k) for k in range(min(worse, better) + 1)), 2 ** (worse + better)
    )
    assert paired_p_value(worse, better) == pytest.approx(float(min(1, 2 * tail)))


def test_a_near_miss_does_not_read_as_its_limit():
    assert [percent(value, 0.95) for value in (0.95, 0.9496, 0.94996)] == ["95.0%", "94.96%", "94.996%"]
    assert percent(0.9999) == "99.99%"
    assert [points(0.97 - 0.95, 0.02), points(0.0201, 0.02)] == ["2.0 points", "2.01 points"]
