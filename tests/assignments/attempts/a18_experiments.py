from functools import cache

import numpy as np
from numpy.linalg import inv
from scipy import stats

from lmcore import lm, tukey, vcov
from tests.assignments.attempt import right, wrong


def between(means, sizes, centre=None):
    centre = np.average(means, weights=sizes) if centre is None else centre
    return np.sum(sizes * (means - centre) ** 2) / (len(means) - 1)


@right("one_way_f")
def f_from_pooled_variance(means, sds, sizes):
    return between(means, sizes) / np.average(sds**2, weights=sizes - 1)


@wrong("one_way_f", "mean-of-the-means")
def f_about_plain_mean(means, sds, sizes):
    return between(means, sizes, means.mean()) / np.average(sds**2, weights=sizes - 1)


@wrong("one_way_f", "mean-of-the-variances")
def f_with_plain_variance(means, sds, sizes):
    return between(means, sizes) / np.mean(sds**2)


@wrong("one_way_f", "sizes-for-df")
def f_with_large_sse(means, sds, sizes):
    return between(means, sizes) / (np.sum(sizes * sds**2) / (sizes.sum() - len(sizes)))


def interval(means, sizes, sigma_hat, a, multiplier):
    se = np.linalg.norm(a * sigma_hat / np.sqrt(sizes))
    return np.sum(a * means) - multiplier * se, np.sum(a * means) + multiplier * se


def f_point(q, sizes):
    return stats.f.isf(0.05, q, np.sum(sizes - 1))


@right("scheffe")
def scheffe_from_upper_tail(means, sizes, sigma_hat, a):
    q = len(a) - 1
    return interval(means, sizes, sigma_hat, a, (q * f_point(q, sizes)) ** 0.5)


@wrong("scheffe", "plain-t")
def scheffe_with_t(means, sizes, sigma_hat, a):
    return interval(means, sizes, sigma_hat, a, stats.t.ppf(0.975, np.sum(sizes - 1)))


@wrong("scheffe", "root-of-f")
def scheffe_without_factor(means, sizes, sigma_hat, a):
    return interval(means, sizes, sigma_hat, a, f_point(len(a) - 1, sizes) ** 0.5)


@wrong("scheffe", "g-for-g-minus-1")
def scheffe_with_all_groups(means, sizes, sigma_hat, a):
    return interval(means, sizes, sigma_hat, a, (len(a) * f_point(len(a), sizes)) ** 0.5)


def gaps(X, y, L, c):
    coef, sse, *_ = np.linalg.lstsq(X, y)
    return L @ coef - c, sse[0] / (len(y) - len(coef)) * L @ inv(X.T @ X) @ L.T


@right("hypothesis_f")
def hypothesis_by_whitening(X, y, L, c):
    d, V = gaps(X, y, L, c)
    return np.mean(np.linalg.solve(np.linalg.cholesky(V), d) ** 2)


@wrong("hypothesis_f", "not-divided-by-q")
def hypothesis_as_wald(X, y, L, c):
    d, V = gaps(X, y, L, c)
    return d @ inv(V) @ d


@wrong("hypothesis_f", "ignores-correlations")
def hypothesis_by_diagonal(X, y, L, c):
    d, V = gaps(X, y, L, c)
    return np.mean(d**2 / np.diag(V))


@wrong("hypothesis_f", "c-left-out")
def hypothesis_of_zero(X, y, L, c):
    return hypothesis_by_whitening(X, y, L, 0)


def two_sses(x, y):
    line = np.sum((y - np.polyval(np.polyfit(x, y, 1), x)) ** 2)
    return line, sum(np.sum(x == v) * y[x == v].var() for v in set(x)), len(x), len(set(x))


@right("lack_of_fit")
def misfit_by_subtraction(x, y):
    line, pure, n, G = two_sses(x, y)
    return (pure / (n - G)) ** 0.5, (line - pure) / (G - 2) / (pure / (n - G))


@wrong("lack_of_fit", "line-has-one-coefficient")
def misfit_with_one_way_df(x, y):
    line, pure, n, G = two_sses(x, y)
    return (pure / (n - G)) ** 0.5, (line - pure) / (G - 1) / (pure / (n - G))


@wrong("lack_of_fit", "lines-variance")
def misfit_over_the_line(x, y):
    line, pure, n, G = two_sses(x, y)
    return (pure / (n - G)) ** 0.5, (line - pure) / (G - 2) / (line / (n - 2))


@wrong("lack_of_fit", "variance")
def misfit_without_root(x, y):
    line, pure, n, G = two_sses(x, y)
    return pure / (n - G), (line - pure) / (G - 2) / (pure / (n - G))


@wrong("holm", "both-flaws")
def holm_as_drafted(p):
    return np.minimum(np.sort(p) * np.arange(len(p), 0, -1), 1)


@right("holm")
def holm_with_ranks(p):
    return np.maximum.accumulate(holm_as_drafted(p))[p.argsort().argsort()]


@wrong("holm", "left-sorted")
def holm_only_accumulated(p):
    return np.maximum.accumulate(holm_as_drafted(p))


@wrong("holm", "never-stops")
def holm_only_unsorted(p):
    return holm_as_drafted(p)[p.argsort().argsort()]


@wrong("holm", "bonferroni")
def holm_with_one_multiplier(p):
    return np.clip(len(p) * p, 0, 1)


def outside(effect, se):
    limit, estimate = stats.norm.isf(0.025) * se, stats.norm(effect, se)
    return 1 - (estimate.cdf(limit) - estimate.cdf(-limit))


@right("power")
def power_in_the_datas_units(effect, sigma, n1, n0):
    return outside(effect, np.hypot(sigma / n1**0.5, sigma / n0**0.5))


@wrong("power", "one-tail")
def power_as_in_the_derivation(effect, sigma, n1, n0):
    return stats.norm.cdf(abs(effect) / sigma / np.sqrt(1 / n1 + 1 / n0) - stats.norm.ppf(0.975))


@wrong("power", "one-mean")
def power_with_total_size(effect, sigma, n1, n0):
    return outside(effect, sigma / np.sqrt(n1 + n0))


@wrong("power", "equal-groups")
def power_with_average_size(effect, sigma, n1, n0):
    return outside(effect, sigma * np.sqrt(2 / np.mean([n1, n0])))


def manure(terms, data):
    fit = lm(f"crop ~ feed + {terms}", data)
    return {"effect": fit.coef["feedmanure"], "effect_se": fit.se["feedmanure"]}


@right("my_effect")
def effect_with_named_benches(data):
    return manure("start + bench", data.assign(bench=[f"b{each}" for each in data["bench"]]))


@wrong("my_effect", "adjusts-for-midway")
def effect_with_everything(data):
    return manure("start + midway + factor(bench)", data)


@wrong("my_effect", "bench-as-a-number")
def effect_with_bench_as_typed(data):
    return manure("start + bench", data)


@wrong("my_effect", "no-blocks")
def effect_without_benches(data):
    return manure("start", data)


@wrong("my_effect", "no-covariate")
def effect_without_heights(data):
    return manure("factor(bench)", data)


def pair(data, multiplier):
    fit, names = lm("crop ~ feed + start + factor(bench)", data), ["feedmanure", "feedkelp"]
    a = np.array([1, -1])
    margin = multiplier(fit.df_resid) * np.sqrt(a @ vcov(fit).loc[names, names] @ a)
    return {"low": a @ fit.coef[names] - margin, "high": a @ fit.coef[names] + margin}


@cache
def tukeys_multiplier(df):
    return stats.studentized_range.ppf(0.95, 4, df) / np.sqrt(2)


@right("my_pair")
def pair_by_hand(data):
    return pair(data, tukeys_multiplier)


@wrong("my_pair", "plain-t")
def pair_alone(data):
    return pair(data, lambda df: stats.t.ppf(0.975, df))


@wrong("my_pair", "bonferroni")
def pair_among_six(data):
    return pair(data, lambda df: stats.t.ppf(1 - 0.025 / 6, df))


@wrong("my_pair", "not-adjusted")
def pair_by_default(data):
    row = tukey(lm("crop ~ factor(bench) + start + feed", data), "feed").loc["manure-kelp"]
    return {"low": row["conf_low"], "high": row["conf_high"]}


@wrong("my_pair", "not-adjusted-feed-first")
def pair_by_default_with_the_feed_first(data):
    row = tukey(lm("crop ~ feed + start + factor(bench)", data), "feed").loc["manure-kelp"]
    return {"low": row["conf_low"], "high": row["conf_high"]}


@wrong("my_pair", "not-adjusted-bench-last")
def pair_by_default_with_the_bench_last(data):
    row = tukey(lm("crop ~ start + feed + factor(bench)", data), "feed").loc["manure-kelp"]
    return {"low": row["conf_low"], "high": row["conf_high"]}
