"""Checks for assignment 18. Every fit and adjustment comes from lmcore."""

import warnings

import numpy as np
import pandas as pd
from scipy import special

from lmcore import adjust_p, anova, glance, linear_hypothesis, lm, lm_fit, tukey, vcov
from lmcourse.checks import Analysis, Fact, Function, Mistake, Proof, WrongLine, problems
from lmcourse.proofs import lemmas

GROUPS = (3, 4, 5, 7)


def summaries(rng, n):
    """n groups, of different sizes."""
    scale = 10.0 ** rng.integers(-1, 3)
    return {
        "means": problems.short(scale * rng.normal(problems.in_turn(rng, [5, 0, -5]), 1, n)),
        "sds": (scale * rng.choice(np.arange(6, 30), n, replace=False) / 10).round(3),
        "sizes": rng.choice(np.arange(3, 16), n, replace=False),
    }


def f_of_made_up_rows(means, sds, sizes):
    group = np.repeat(np.arange(len(sizes)), sizes)
    z = np.concatenate([(v - v.mean()) / v.std(ddof=1) for v in map(np.arange, sizes)])
    fit = lm("y ~ factor(group)", {"group": group, "y": means[group] + sds[group] * z})
    return glance(fit)["f_statistic"]


def about_plain_mean(means, sds, sizes):
    right, plain = (sizes @ (means - np.average(means, weights=w)) ** 2 for w in (sizes, None))
    return f_of_made_up_rows(means, sds, sizes) * plain / right


one_way_f = Function(
    "one_way_f",
    draw=summaries,
    answer=f_of_made_up_rows,
    section="18.2",
    sizes=GROUPS,
    count=8,
    mistakes=[
        Mistake(
            "mean-of-the-means",
            about_plain_mean,
            "Your overall mean gives every group the same say. It is the mean of all the units.",
        ),
        Mistake(
            "mean-of-the-variances",
            lambda means, sds, sizes: f_of_made_up_rows(
                means, np.full(len(sds), np.mean(sds**2) ** 0.5), sizes
            ),
            "You average the groups' variances equally. Add up their sums of squares instead.",
        ),
        Mistake(
            "sizes-for-df",
            lambda means, sds, sizes: f_of_made_up_rows(
                means, sds * np.sqrt(sizes / (sizes - 1)), sizes
            ),
            "Your SSE is too large. A group's sum of squares is its variance times one less than "
            "its size.",
        ),
    ],
    hints=[
        "Every unit's fitted value is its group's average. Write SSR and SSE as sums over groups.",
        "The model has G columns, so F has G − 1 and n − G degrees of freedom.",
    ],
)


def a_contrast(rng, n):
    table = summaries(rng, n)
    a = rng.choice([-1.5, -0.5, 0.5, 2], n)
    a[-1] -= a.sum()
    sigma_hat = table["sds"][0]
    # In turn, the interval lies below zero, across it, and above it.
    gap = problems.in_turn(rng, [-4, 0.2, 4]) * sigma_hat * np.linalg.norm(a)
    means = (table["means"] + a * (gap - a @ table["means"]) / (a @ a)).round(3)
    return {"means": means, "sizes": table["sizes"], "sigma_hat": sigma_hat, "a": a}


def widened(means, sizes, sigma_hat, a, q=None, times=None):
    """The interval whose squared multiplier is ``times`` the 95% point of F on q df."""
    q, df = q or len(a) - 1, sizes.sum() - len(a)
    fit = problems.stand_in(means, np.diag(sigma_hat**2 / sizes), df)
    estimate, se = linear_hypothesis(fit, a).contrasts.iloc[0][["estimate", "std_error"]]
    margin = se * np.sqrt((times or q) * special.fdtri(q, df, 0.95))
    return {"low": estimate - margin, "high": estimate + margin}


scheffe = Function(
    "scheffe",
    draw=a_contrast,
    answer=widened,
    section="18.3",
    sizes=GROUPS,
    count=8,
    mistakes=[
        Mistake(
            "plain-t",
            lambda **given: widened(**given, q=1),
            "That is the plain t interval, which is right for one contrast chosen in advance.",
        ),
        Mistake(
            "root-of-f",
            lambda **given: widened(**given, times=1),
            "Your multiplier is the root of F* alone. F was divided by its numerator's degrees of "
            "freedom, so multiply them back.",
        ),
        Mistake(
            "g-for-g-minus-1",
            lambda **given: widened(**given, q=len(given["a"])),
            "You use G degrees of freedom. The weights add up to zero, so one of them is not free.",
        ),
    ],
    hints=[
        "Section 18.2 has the estimate and its standard error. Only the multiplier is new.",
        "Derivation 18.3 needs G, which is `len(sizes)`, and n, which is their sum.",
    ],
)


def equations(rng, n):
    X = problems.design(rng, n, int(rng.integers(3, min(6, n // 2) + 1)))
    y, q = problems.response(rng, X), min(problems.in_turn(rng, [2, 3, 1]), X.shape[1] - 1)
    fit = lm_fit(X, y)
    while True:
        weights = rng.choice([-2, -1, 1, 2], (q, fit.rank)) / fit.se.to_numpy()
        L = np.vectorize(lambda value: float(f"{value:.1g}"))(weights)
        if np.linalg.cond(L @ vcov(fit).to_numpy() @ L.T) < 1000:
            misses = rng.choice([-1, 1], q) * rng.uniform(1, 4, q)
            return {"X": X, "y": y, "L": L, "c": (L @ fit.coef + misses).round(1) + 0.05}


def tested(X, y, L, c):
    return linear_hypothesis(lm_fit(X, y), L, c)


hypothesis_f = Function(
    "hypothesis_f",
    draw=equations,
    answer=lambda **given: tested(**given).statistic,
    section="18.2",
    sizes=(7, 9, 12, 20, 40),
    count=10,
    mistakes=[
        Mistake(
            "not-divided-by-q",
            lambda **given: tested(**given).statistic * len(given["c"]),
            "Your statistic grows with the number of equations. Divide by it.",
        ),
        Mistake(
            "ignores-correlations",
            lambda **given: np.mean(tested(**given).contrasts["statistic"] ** 2),
            "You average the equations' squared t statistics, as if they were uncorrelated. Use "
            "the whole of A, and not only its diagonal.",
        ),
        Mistake(
            "c-left-out",
            lambda X, y, L, c: tested(X, y, L, 0).statistic,
            "You test Lβ = 0. The right-hand side is `c`.",
        ),
    ],
    hints=[
        "Fit the model, and find σ̂². Then build d and A as in Derivation 18.2.",
        "`np.linalg.solve(A, d)` is A⁻¹d, and q is `len(c)`.",
    ],
)


def repeated_doses(rng, n):
    doses = rng.choice(np.arange(-4, 13), 3 + n // 8, replace=False) / 2
    x = rng.permutation(np.append(doses, rng.choice(doses, n - len(doses))))
    if problems.in_turn(rng, [False, False, True]):  # the first and last doses are not repeated
        x[np.isin(x, x[[0, -1]])] = doses.max() + 0.5
        x[[0, -1]] = doses.max() + 1, doses.min() - 1
    y = rng.normal() * x + rng.uniform(0.2, 0.6) * x**2 + rng.normal(size=n)
    return {"x": x, "y": (y * 10.0 ** rng.integers(0, 3)).round(3)}


def against_cells(x, y):
    line, cells = (lm(formula, {"x": x, "y": y}) for formula in ("y ~ x", "y ~ factor(x)"))
    return line, cells, anova(line, cells)["f_statistic"].iloc[0]


def misfit(x, y):
    _, cells, f = against_cells(x, y)
    return {"pure_sd": cells.sigma, "f": f}


def over_lines_variance(x, y):
    line, cells, f = against_cells(x, y)
    return {"f": f * (cells.sigma / line.sigma) ** 2}


lack_of_fit = Function(
    "lack_of_fit",
    draw=repeated_doses,
    answer=misfit,
    section="18.4",
    sizes=(7, 9, 12, 20, 40),
    count=10,
    mistakes=[
        Mistake(
            "line-has-one-coefficient",
            lambda x, y: {"f": misfit(x, y)["f"] * (1 - 1 / (len(set(x)) - 1))},
            "Your numerator has G − 1 degrees of freedom, as in a test against one mean. The "
            "small model here is a line.",
        ),
        Mistake(
            "lines-variance",
            over_lines_variance,
            "Your `f` divides by the line's own σ̂², which includes the misfit. Divide by the "
            "estimate from pure error.",
        ),
        Mistake(
            "variance",
            lambda x, y: {"pure_sd": misfit(x, y)["pure_sd"] ** 2},
            "Your `pure_sd` is the variance. Take its root.",
        ),
    ],
    hints=[
        "Give each row two fitted values: the line's, and the mean of y at that row's x.",
        "With G different values of x, the two models have 2 and G coefficients.",
    ],
)


def p_values(rng, n):
    """Unsorted, with two close enough to need the running maximum, and two that reach the cap."""
    close = rng.uniform(0.01, 0.03) * np.array([1.04, 1])
    rest = [*rng.uniform(0.55, 0.95, 2), *10 ** rng.uniform(-4, -1, n - 4)]
    return {"p": np.insert(rng.permutation([close[1], *rest]), 0, close[0]).round(6)}


def without_stopping(p):
    return np.minimum(p * (p >= p[:, None]).sum(axis=1), 1)


holm = Function(
    "holm",
    draw=p_values,
    answer=lambda p: adjust_p(p, "holm"),
    section="18.3",
    sizes=(5, 6, 8, 12),
    mistakes=[
        Mistake(
            "both-flaws",
            lambda p: without_stopping(np.sort(p)),
            "Both flaws are still there. Which test does each result belong to? And may a larger "
            "p-value end up with a smaller adjusted one?",
        ),
        Mistake(
            "left-sorted",
            lambda p: adjust_p(np.sort(p), "holm"),
            "The values are right, but they are sorted. Put each back where its p-value was.",
        ),
        Mistake(
            "never-stops",
            without_stopping,
            "The order is right. But a larger p-value can get a smaller adjusted one, so your "
            "method goes on rejecting after its first failure.",
        ),
        Mistake(
            "bonferroni",
            lambda p: adjust_p(p, "bonferroni"),
            "That is Bonferroni's method. Holm's multiplier falls by one at each step.",
        ),
    ],
    hints=[
        "`np.argsort(p)` gives the places of the p-values, from the smallest up.",
        "Go through them in that order, and remember the largest adjusted value so far.",
    ],
)


def a_plan(rng, n):
    sigma, n0 = float(rng.choice([0.5, 3, 12, 55])), n + int(rng.integers(2, 2 * n))
    shift = problems.in_turn(rng, [1, -2.5, 2.5, -0.5]) * rng.uniform(0.8, 1.2)
    n1, n0 = problems.in_turn(rng, [(n, n0), (n, n0), (n0, n)])
    return {"effect": float(f"{shift * sigma / n**0.5:.2g}"), "sigma": sigma, "n1": n1, "n0": n0}


def shift_of(effect, sigma, n1, n0):
    means = problems.stand_in([effect, 0], np.diag([sigma**2 / n1, sigma**2 / n0]))
    return linear_hypothesis(means, [1, -1]).statistic ** 0.5


def rejects(shift):
    """The squared statistic is a noncentral χ²."""
    return 1 - special.chndtr(special.chdtri(1, 0.05), 1, shift**2)


power = Function(
    "power",
    draw=a_plan,
    answer=lambda **plan: rejects(shift_of(**plan)),
    section="18.6",
    mistakes=[
        Mistake(
            "one-tail",
            lambda **plan: special.ndtr(shift_of(**plan) - special.ndtri(0.975)),
            "You count one tail. The test also rejects when the estimate is far on the wrong side.",
        ),
        Mistake(
            "one-mean",
            lambda effect, sigma, n1, n0: rejects(effect / sigma * (n1 + n0) ** 0.5),
            "Your standard error is that of one mean of all the units. A difference of two means "
            "has the sum of their variances.",
        ),
        Mistake(
            "equal-groups",
            lambda effect, sigma, n1, n0: rejects(effect / sigma * (n1 + n0) ** 0.5 / 2),
            "You treat the groups as equal, with the average size. Each mean has its own variance.",
        ),
    ],
    hints=[
        "The difference is a contrast with weights 1 and −1. What is its standard error?",
        "Divided by that, it is normal with variance 1. How likely is it to pass each threshold?",
    ],
)

FEEDS = ["control", "kelp", "manure", "nettle"]
MODEL = "crop ~ factor(bench) + start + feed"


def greenhouse(rng):
    benches = rng.integers(8, 13)
    bench = np.repeat(np.arange(benches), 4)
    feed = np.concatenate([rng.permutation(4) for _ in range(benches)])
    start = rng.normal(20, 3, len(feed))
    boost = np.array([0, rng.uniform(3, 6), rng.uniform(6, 9), rng.uniform(0, 3)])[feed]
    midway = 15 + 1.5 * start + boost + rng.normal(0, 2.5, len(feed))
    light = rng.normal(0, 150, benches)[bench]
    crop = 30 * midway + 15 * boost + light + rng.normal(0, 70, len(feed))
    columns = {"bench": bench + 1, "feed": np.array(FEEDS)[feed], "start": start.round(1)}
    return pd.DataFrame(columns | {"midway": midway.round(1), "crop": crop.round()})


def manure(data, formula=MODEL):
    fit = lm(formula, data)
    return {"effect": fit.coef["feedmanure"], "effect_se": fit.se["feedmanure"]}


my_effect = Analysis(
    "my_effect",
    data=greenhouse,
    answer=manure,
    section="18.5",
    mistakes=[
        Mistake(
            "adjusts-for-midway",
            lambda data: manure(data, MODEL + " + midway"),
            "Your model holds `midway` fixed. The feed had already changed it, so that hides part "
            "of the effect.",
        ),
        Mistake(
            "bench-as-a-number",
            lambda data: manure(data, "crop ~ bench + start + feed"),
            "Your model has one slope for `bench`. Its numbers are labels: use `factor(bench)`.",
        ),
        Mistake(
            "no-blocks",
            lambda data: manure(data, "crop ~ start + feed"),
            "Your model leaves out the benches, within which the lottery was held.",
        ),
        Mistake(
            "no-covariate",
            lambda data: manure(data, "crop ~ factor(bench) + feed"),
            "That is unbiased, but noisier than it need be. One height was measured before the "
            "lottery.",
        ),
    ],
    hints=[
        "Which columns were fixed before the lottery? Which of them holds labels?",
        "`control` is the baseline, so the coefficient `feedmanure` is the comparison you want.",
    ],
)


def ends(row):
    return {"low": row["conf_low"], "high": row["conf_high"]}


def by_tukey(data, adjusted=True, model=MODEL):
    with warnings.catch_warnings(action="ignore"):
        return ends(tukey(lm(model, data), "feed", adjusted=adjusted).loc["manure-kelp"])


def by_t(data, level):
    result = linear_hypothesis(lm(MODEL, data), "feedmanure = feedkelp", level=level)
    return ends(result.contrasts.iloc[0])


my_pair = Analysis(
    "my_pair",
    data=greenhouse,
    answer=by_tukey,
    section="18.3",
    mistakes=[
        Mistake(
            "plain-t",
            lambda data: by_t(data, 0.95),
            "That is the plain t interval, which does not allow for the other five pairs.",
        ),
        Mistake(
            "bonferroni",
            lambda data: by_t(data, 1 - 0.05 / 6),
            "That is Bonferroni's interval. It is safe, but Tukey's is shorter.",
        ),
        # Without `adjusted`, the result depends on which terms come before the feed.
        *(
            Mistake(
                name,
                lambda data, model=model: by_tukey(data, False, model),
                "Those comparisons do not hold the starting height fixed. Read about `adjusted`.",
            )
            for name, model in {
                "not-adjusted": MODEL,
                "not-adjusted-feed-first": "crop ~ feed + factor(bench) + start",
                "not-adjusted-bench-last": "crop ~ start + feed + factor(bench)",
            }.items()
        ),
    ],
    hints=[
        "`lmcore.tukey` takes the fit and the name of the factor, and gives a row for each pair.",
        "The feeds' starting heights differ by chance. One argument makes it allow for that.",
    ],
)


# Proofs


restated_hypothesis = Proof(
    "restated_hypothesis",
    claim="d2.T @ inv(A2) @ d2 = d.T @ inv(A) @ d",
    symbols={"C": "q x q", "A": "q x q", "d": "q x 1"},
    facts=[
        *lemmas.SAMPLING,
        Fact("d2", "d2 = C @ d", asks="What does restating do to d?"),
        Fact("A2", "A2 = C @ A @ C.T", asks="What does restating do to A?"),
    ],
    draft="""
      d2.T @ inv(A2) @ d2
    = d.T @ C.T @ inv(A2) @ C @ d  # d2
    = d.T @ C.T @ inv(C @ A @ C.T) @ C @ d  # A2
    = d.T @ C.T @ inv(C) @ inv(A) @ inv(C.T) @ C @ d  # inverse
    = d.T @ inv(A) @ d  # inverse
    """,
    section="18.2",
    mistakes=[
        WrongLine(
            "old-variance",
            "d.T @ C.T @ inv(A) @ C @ d",
            "You restate d but keep the old A. The variance of Cd is not that of d.",
        ),
    ],
    hints=[
        "Multiply the draft's inverse by `C @ A @ C.T`. Does anything cancel?",
        "To undo a product, undo its last factor first.",
    ],
)

balanced_blocks = Proof(
    "balanced_blocks",
    claim="beta_hat = b",
    symbols={"Z": "n x q", "g": "q x 1", "b": "p x 1", "r": "n x 1"},
    without=["model", "mean zero", "variance"],
    facts=[
        *lemmas.LEAST_SQUARES,
        Fact("big fit", "y = X @ b + Z @ g + r", asks="How does the big model split y?"),
        Fact("big residuals", "X.T @ r = 0", asks="To what is r perpendicular?"),
        Fact("balance", "X.T @ Z = 0", asks="What does the design say about X and Z?"),
    ],
    section="18.5",
    mistakes=[
        WrongLine(
            "inverse-left-out",
            "X.T @ X @ b",
            "That is X′y. The estimate also has the inverse of X′X in front.",
        ),
    ],
    hints=[
        "Start from the formula for `beta_hat`, and put in the big model's split of `y`.",
        "There are three terms. Two of them vanish, each for its own reason.",
    ],
)

variance_under_hypothesis = Proof(
    "variance_under_hypothesis",
    claim="Var(beta_r) = sigma**2 * (G - G @ L.T @ K @ L @ G)",
    symbols={"L": "q x p", "c": "q x 1"},
    facts=[
        *lemmas.SAMPLING,
        Fact("K", "K = inv(L @ G @ L.T)", free=True),
        Fact(
            "beta_r",
            "beta_r = beta_hat - G @ L.T @ K @ (L @ beta_hat - c)",
            asks="How is the forced estimate made?",
        ),
    ],
    section="18.2",
    mistakes=[
        WrongLine(
            "variances-added",
            "sigma**2 * (G + G @ L.T @ K @ L @ G)",
            "You add the two terms' variances. Both are made from the same estimate, so they are "
            "correlated.",
        ),
    ],
    hints=[
        "`beta_r` is a matrix times `beta_hat`, plus a constant. Name the matrix with `let M =`.",
        "Multiply out `M @ G @ M.T`. In its last term, find `K` beside the matrix that it inverts.",
    ],
)
