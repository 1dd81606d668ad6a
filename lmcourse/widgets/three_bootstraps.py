"""Chapter 17: the bootstrap slopes from one sample, beside the slope's true distribution."""

import numpy as np

from lmcore import bootstrap, lm_fit
from lmcourse.colors import GREEN, ORANGE
from lmcourse.widgets._panel import Panel
from lmcourse.widgets._parts import Chart, button, choice, slider, switch

BETA = np.array([1.0, 2.0])
DRAWS, LINES, MOST_ROWS, SIZE = 600, 15, 200, (360, 320)
X_LIMITS = (0, 6)
BIN_EDGES = np.linspace(-4, 4, 33)  # in true standard deviations


def sample(n: int, fan: bool, number: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X, whose predictor is skewed; y; and the standard deviation of each row's error."""
    x = -np.log1p(-(np.arange(n) + 0.5) / n)
    X, spread = np.column_stack([np.ones(n), x]), x if fan else np.ones(n)
    return X, X @ BETA + spread * np.random.default_rng([17, number]).normal(size=n), spread


def show() -> Panel:
    scheme = choice("Bootstrap", ["residual", "wild", "pairs"])
    rows = slider("Rows, n", 100, 20, MOST_ROWS, step=20)
    fan = switch("The noise grows with x", True)
    again = button("Draw another sample")
    number = 1

    title = f"The sample, and {LINES} resamples' lines"
    data = Chart("x", "y", X_LIMITS, (-3, 24), title=title, size=SIZE)
    lines = data.line(stroke_width=1, opacities=[0.5])
    points = data.points(default_size=16)
    ends = np.column_stack([np.ones(2), X_LIMITS])
    data.line(X_LIMITS, ends @ BETA, GREEN, line_style="dashed", stroke_width=3)

    title = "The bootstrap, and the truth (dashed)"
    misses = Chart("Slope's miss, in true SDs", "Density", (-4, 4), (0, 1), title=title, size=SIZE)
    histogram = misses.line(fill="inside", fill_colors=[ORANGE], fill_opacities=[0.4])
    bell = np.exp(-(BIN_EDGES**2) / 2) / np.sqrt(2 * np.pi)
    misses.line(BIN_EDGES, bell, GREEN, line_style="dashed", interpolation="monotone")

    def next_sample(_: object) -> None:
        nonlocal number
        number += 1

    def update() -> str:
        X, y, spread = sample(rows.value, fan.value, number)
        fit = lm_fit(X, y)
        result = bootstrap(fit, scheme.value, DRAWS)
        draws, se = result.draws.to_numpy(), result.se.iloc[1]
        sd = np.linalg.norm(np.linalg.pinv(X)[1] * spread)

        points.x, points.y = X[:, 1], y
        # One path, broken after each line, is repainted sooner than many.
        heights = np.pad(draws[:LINES] @ ends.T, [(0, 0), (0, 1)], constant_values=np.nan)
        lines.x, lines.y = np.tile([*X_LIMITS, X_LIMITS[1]], LINES), heights.ravel()
        counts, _ = np.histogram((draws[:, 1] - fit.coef.iloc[1]) / sd, BIN_EDGES)
        density = counts / (DRAWS * np.diff(BIN_EDGES))
        misses.frame((-4, 4), (0, max(1, np.ceil(2.1 * density.max()) / 2)))  # seldom changes
        histogram.x, histogram.y = np.repeat(BIN_EDGES, 2), np.pad(np.repeat(density, 2), 1)
        return (
            f"Sample {number}, of {rows.value} rows: the {scheme.value} bootstrap gives the slope "
            f"a standard error of {se:.3f}.\nOver real samples at these x, its standard deviation "
            f"is {sd:.3f}. The bootstrap has {se / sd:.0%} of that."
        )

    again.on_click(next_sample)  # before the panel's own handler, which redraws
    return Panel([scheme, rows, fan, again], [data, misses], update)
