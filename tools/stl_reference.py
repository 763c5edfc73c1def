#!/usr/bin/env python3
"""Write statsmodels' robust STL of a few seeded series, for tests/unit/detect/stl_test.c.

    tools/stl_reference.py > tests/data/stl/statsmodels.txt

Needs Debian's python3-statsmodels. Each case is a line "count period seasonal trend low_pass"
and then a line "value trend season" for each point.
"""
import math
import random

from statsmodels.tsa.seasonal import STL

SEASONAL_SPAN = 15
# (count, period): from two cycles to more than the seasonal span, with even and odd periods.
CASES = ((14, 4), (51, 3), (51, 12), (51, 24), (60, 7), (169, 6), (169, 24), (169, 83))


def series(count: int, period: int) -> list[float]:
    """A wave on a slope with noise and two outliers, with a range of about 1."""
    rng = random.Random(1000 * count + period)
    values = [
        0.3 * math.sin(2 * math.pi * i / period) + 0.3 * i / count + rng.gauss(0, 0.04)
        for i in range(count)
    ]
    for i in rng.sample(range(count), 2):
        values[i] += 0.3
    return [round(value, 4) for value in values]


def print_case(count: int, period: int) -> None:
    values = series(count, period)
    trend = (167 * period // 100) | 1
    low_pass = (period + 1) | 1  # statsmodels refuses a span equal to the period
    fit = STL(
        values,
        period=period,
        seasonal=SEASONAL_SPAN,
        trend=trend,
        low_pass=low_pass,
        seasonal_deg=0,
        trend_jump=math.ceil(trend / 10),
        low_pass_jump=math.ceil(low_pass / 10),
        robust=True,
    ).fit(inner_iter=1, outer_iter=5)
    print(count, period, SEASONAL_SPAN, trend, low_pass)
    for value, level, season in zip(values, fit.trend, fit.seasonal):
        print(f"{value:.4f} {level:.8f} {season:.8f}")


if __name__ == "__main__":
    for case in CASES:
        print_case(*case)
