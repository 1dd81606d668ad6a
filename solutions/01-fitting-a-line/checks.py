"""Checks for assignment 1. Every answer, right or mistaken, comes from lmcore."""

import numpy as np
import pandas as pd

from lmcore import lm, lm_fit, predict, sums_of_squares
from lmcourse.checks import Analysis, Function, Mistake, problems, routes


def line(x, y):
    return lm_fit(np.column_stack([np.ones(len(x)), x]), y)


def slope_of(x, y):
    return line(x, y).coef.iloc[1]


def intercept_of(x, y):
    return line(x, y).coef.iloc[0]


def through_origin(x, y):
    return lm_fit(x[:, None], y)


def points_and_a_line(rng, n):
    points = problems.points(rng, n)
    b, a = line(**points).coef * rng.uniform(0.5, 1.5, 2)
    return points | {"a": float(f"{a:.2g}"), "b": float(f"{b:.2g}")}


def score(x, y, a, b):
    """A fit with no intercept measures SST from zero."""
    return sums_of_squares(through_origin(x, y - np.polyval([a, b], x)))["sst"]


sse = Function(
    "sse",
    draw=points_and_a_line,
    answer=score,
    section="1.2",
    mistakes=[
        Mistake(
            "mean-not-sum",
            lambda x, y, a, b: score(x, y, a, b) / len(x),
            "That is the mean of the squared residuals. SSE is their sum.",
        ),
        Mistake(
            "squares-the-sum",
            lambda x, y, a, b: (len(x) * (height(x, y, a) - b)) ** 2,
            "You add the residuals and then square, so misses above and below the line cancel. "
            "Square each residual first.",
        ),
        Mistake(
            "intercept-sign",
            lambda x, y, a, b: score(x, y, a, -b),
            "The intercept has the wrong sign. The whole fitted value is subtracted from y, so it "
            "needs brackets.",
        ),
        Mistake(
            "swaps-a-and-b",
            lambda x, y, a, b: score(x, y, b, a),
            "You use a as the intercept and b as the slope. In this chapter the line is ax + b.",
            section="1.1",
        ),
    ],
    hints=[
        "Work in three steps: the fitted values, the residuals, the score.",
        "`a * x + b` gives all n fitted values at once, and `np.sum` adds up an array.",
    ],
)

slope = Function(
    "slope",
    draw=problems.points,
    answer=slope_of,
    section="1.4",
    forbid=routes.FITTING,
    mistakes=[
        Mistake(
            "not-centred",
            lambda x, y: through_origin(x, y).coef.iloc[0],
            "You use x and y as they are, which forces the line through the origin. Subtract each "
            "one's mean first.",
        ),
        Mistake(
            "roles-swapped",
            lambda x, y: slope_of(y, x),
            "You divide by the variance of y, which gives the slope for predicting x from y. The "
            "predictor's variance belongs below.",
            section="1.8",
        ),
        Mistake(
            "squared-covariance",
            lambda x, y: slope_of(x, y) ** 2 * x.var(ddof=1),
            "Your numerator is the covariance squared, so your slope can never be negative. Only "
            "the standard deviation of x is squared.",
        ),
        Mistake(
            "mixed-divisors",
            lambda x, y: slope_of(x, y) * len(x) / (len(x) - 1),
            "Your covariance divides by n − 1 and your variance by n, as `np.cov` and `np.var` "
            "do. The divisors must match, so that they cancel.",
        ),
    ],
    hints=[
        "Start with the deviations, `x - x.mean()` and `y - y.mean()`.",
        "The numerator sums the products of the two deviations. The denominator sums the squared "
        "deviations of the predictor.",
    ],
)


def points_and_a_slope(rng, n):
    problem = points_and_a_line(rng, n)
    del problem["b"]
    return problem


def height(x, y, a):
    return lm_fit(np.ones((len(x), 1)), y - a * x).coef.iloc[0]


best_intercept = Function(
    "best_intercept",
    draw=points_and_a_slope,
    answer=height,
    section="1.3",
    forbid=routes.FITTING,
    mistakes=[
        Mistake(
            "sign",
            lambda x, y, a: height(x, y, -a),
            "A sign is wrong. Write down that the line passes through the means, and solve that "
            "equation for b.",
        ),
        Mistake(
            "means-swapped",
            lambda x, y, a: height(y, x, a),
            "The two means have changed places. The intercept is in the units of y, so the slope "
            "must multiply the mean of x.",
        ),
        Mistake(
            "ignores-the-slope",
            lambda x, y, a: intercept_of(x, y),
            "That is the intercept of the least-squares line. Use the slope that you are given, "
            "which need not be the best one.",
        ),
    ],
    hints=[
        "Whatever its slope, the best line passes through one particular point.",
        "Put the two means into y = ax + b, and solve for b.",
    ],
)


def points_and_fitted(rng, n):
    """Half the time the fitted values come from a poor line, for which R² is not r²."""
    x, y, a, b = points_and_a_line(rng, n).values()
    fitted = np.polyval([a, b], x) if n % 4 == 0 else line(x, y).fitted.to_numpy()
    fitted = fitted + problems.in_turn(rng, [0, 0, 0, 0, 0, 3]) * y.std()  # worse than the mean
    return {"y": y, "fitted": problems.short(fitted)}


def share_left(y, fitted):
    return score(fitted, y, 1, 0) / sums_of_squares(line(fitted, y))["sst"]


r_squared = Function(
    "r_squared",
    draw=points_and_fitted,
    answer=lambda y, fitted: 1 - share_left(y, fitted),
    section="1.7",
    mistakes=[
        Mistake(
            "share-left",
            share_left,
            "That is the share of the squared error that remains. R² is the share removed.",
        ),
        Mistake(
            "uncentred-total",
            lambda y, fitted: 1 - score(fitted, y, 1, 0) / score(fitted, y, 0, 0),
            "Your SST measures y from zero. The yardstick is the best flat line, so measure y "
            "from its mean.",
        ),
        Mistake(
            "squared-correlation",
            lambda y, fitted: line(fitted, y).r_squared,
            "That is the squared correlation of y with the fitted values. It equals R² for the "
            "least-squares line only: it cannot see that a line is too high or too steep.",
        ),
        Mistake(
            "spread-of-fitted",
            lambda y, fitted: score(y, fitted, 0, y.mean()) / score(fitted, y, 0, y.mean()),
            "You measure how far the fitted values spread about the mean of y. That gives R² for "
            "the least-squares line only, and rewards a line that is too steep. Use the residuals.",
        ),
    ],
    hints=[
        "You need two sums of squares: that of the given line, and that of the best flat line.",
        "The best flat line predicts `y.mean()` for every row.",
    ],
)

origin_slope = Function(
    "origin_slope",
    draw=problems.points,
    answer=lambda x, y: through_origin(x, y).coef.iloc[0],
    section="1.4",
    forbid=routes.FITTING,
    mistakes=[
        Mistake(
            "centred",
            slope_of,
            "That is the slope of the line with an intercept. The means came in through the "
            "intercept, so without one nothing is centred.",
        ),
        Mistake(
            "ratio-of-means",
            lambda x, y: y.mean() / x.mean(),
            "Your line joins the origin to the point of means. It takes a free intercept to make "
            "the best line pass through the means.",
            section="1.3",
        ),
    ],
    hints=[
        "Expand the sum of (y − ax)². It is a quadratic in a, with three sums as coefficients.",
        "Compare it with the second line of Derivation 1.2. Which sums now stand where the "
        "covariance and the variance of x stood?",
    ],
)


def x_from_y(x, y, y_new):
    return predict(line(y, x), [[1, y_new]])["fit"].iloc[0]


def points_and_a_response(rng, n):
    points = problems.points(rng, n)
    y = points["y"]
    step = problems.in_turn(rng, [1, -1]) * rng.uniform(0.5, 1.5) * y.std()
    return points | {"y_new": float(f"{y.mean() + step:.4g}")}


speed_from_skid = Function(
    "speed_from_skid",
    draw=points_and_a_response,
    answer=x_from_y,
    section="1.8",
    forbid=routes.FITTING,
    mistakes=[
        Mistake(
            "line-turned-around",
            lambda x, y, y_new: (y_new - intercept_of(x, y)) / slope_of(x, y),
            "You still solve the line of y on x for x. That line makes the misses in y small; "
            "here the misses are in x.",
        ),
        Mistake(
            "roles-not-swapped",
            lambda x, y, y_new: np.polyval([slope_of(x, y), intercept_of(x, y)], y_new),
            "You put a distance into the line that expects a speed. Swap the roles of x and y "
            "throughout, in the slope and in the intercept.",
        ),
        Mistake(
            "old-slope-kept",
            lambda x, y, y_new: height(y - y_new, x, slope_of(x, y)),
            "The means have swapped roles but the slope has not: it is still in feet per mph. "
            "Divide the covariance by the variance of the new predictor.",
        ),
    ],
    hints=[
        "The algebra of the draft is correct. Ask instead which misses its line keeps small.",
        "Distance is now the predictor and speed the response. Fit that line.",
    ],
)


def braking_trials(rng):
    """Drawn again until the largest miss is a shortfall, so that the sign of a residual matters."""
    while True:
        n = rng.integers(35, 60)
        speed = rng.uniform(25, 60, n).round(1)
        dist = rng.uniform(-40, -20) + rng.uniform(3.2, 4.8) * speed + rng.normal(0, 12, n)
        data = pd.DataFrame({"speed": speed, "dist": dist.round(1)})
        if dist.min() > 10 and (e := residuals(data)).max() < -e.min() - 1:
            return data


def residuals(data):
    return lm("dist ~ speed", data).residuals


def reading(data, formula="dist ~ speed"):
    fit = lm(formula, data)
    return {"extra_feet": 10 * fit.coef.iloc[1], "share_removed": fit.r_squared}


my_line = Analysis(
    "my_line",
    data=braking_trials,
    answer=reading,
    section="1.4",
    mistakes=[
        Mistake(
            "one-mph",
            lambda data: {"extra_feet": reading(data)["extra_feet"] / 10},
            "`extra_feet` is the difference for 1 mph. The question is about 10 mph.",
        ),
        Mistake(
            "prediction-not-difference",
            lambda data: {"extra_feet": predict(lm("dist ~ speed", data), {"speed": [10]})["fit"]},
            "`extra_feet` is the fitted distance at 10 mph. In a difference between two speeds "
            "the intercept cancels.",
        ),
        Mistake(
            "formula-reversed",
            lambda data: {"extra_feet": reading(data, "speed ~ dist")["extra_feet"]},
            "Your formula predicts speed from distance. The response goes to the left of the ~.",
            section="1.8",
        ),
        Mistake(
            "r-not-squared",
            lambda data: {"share_removed": reading(data)["share_removed"] ** 0.5},
            "`share_removed` is the correlation. The share of squared error removed is its square.",
            section="1.7",
        ),
    ],
    hints=[
        'Fit with `lmcore.lm("response ~ predictor", data)`, using the names of the columns.',
        'The slope is `fit.coef["speed"]`, in feet per mph. Section 1.7 names the share.',
    ],
)


my_worst_miss = Analysis(
    "my_worst_miss",
    data=braking_trials,
    answer=lambda data: {"worst_overrun": residuals(data).max()},
    section="1.1",
    mistakes=[
        Mistake(
            "longest-stop",
            lambda data: {"worst_overrun": data["dist"].max()},
            "That is the longest stopping distance. The question is how far a car went beyond "
            "what the line predicts for its speed.",
        ),
        Mistake(
            "fitted-minus-observed",
            lambda data: {"worst_overrun": -residuals(data).min()},
            "That car stopped far short of its prediction. A residual is observed minus fitted, "
            "and an overrun is a positive one.",
        ),
    ],
    hints=[
        "The distance beyond the prediction has a name, and your fit holds one for every car.",
        "Look at `fit.residuals`. Which sign means that a car went too far?",
    ],
)
