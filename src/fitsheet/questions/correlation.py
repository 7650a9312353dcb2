"""Questions on the sample correlation."""

from fitsheet.questions import layers
from fitsheet.questions.common import A_SAMPLE, LEVEL, hypothesis_test
from fitsheet.questions.model import Mistake, Question, Setting, register
from fitsheet.stats.correlation import odds
from fitsheet.stats.inference import BY_Z
from fitsheet.stats.tables import LAST_ROW, t_upper, z_upper
from fitsheet.working.operations import log10, sqrt

_RHO = {"parameter": r"\rho", "null": r"\rho_0"}

register(
    Question(
        id="correlation",
        boxes={"r": "r"},
        mistakes=(
            Mistake("correlation-without-root", {"r": lambda s_xy, s_xx, s_yy: s_xy / (s_xx * s_yy)}),
            Mistake("r-squared-for-r", {"r": lambda r: r**2}),
            Mistake("sign-lost", {"r": lambda r: abs(r)}, when=lambda r: -r),
        ),
        needs=("n",),
        requires=A_SAMPLE,
        figure=(layers.scatter,),
    )
)
register(
    hypothesis_test(
        Question(
            id="independence-test",
            bind={"statistic": "r_statistic"},
            constants={"null": 0},
            symbols=_RHO,
            mistakes=(
                Mistake("r-not-squared", {"statistic": lambda r, n: r * sqrt(n - 2) / sqrt(1 - r)}),
                Mistake("root-of-n-minus-1", {"statistic": lambda r, n: r * sqrt(n - 1) / sqrt(1 - r**2)}),
            ),
            figure=(layers.scatter,),
        )
    )
)
register(
    hypothesis_test(
        Question(
            id="correlation-test",
            settings=(Setting("null", 0, within=(-1, 1)),),
            bind={"statistic": "fisher_statistic"},
            symbols=_RHO,
            mistakes=(
                Mistake(
                    "log10", {"statistic": lambda r, null, n: sqrt(n - 3) / 2 * (log10(odds(r)) - log10(odds(null)))}
                ),
                Mistake("root-of-n", {"statistic": lambda statistic, n: statistic * sqrt(n / (n - 3))}),
                Mistake("half-dropped", {"statistic": lambda statistic: 2 * statistic}),
                Mistake(
                    "t-for-z",
                    {"critical": lambda tail_area, n: t_upper(tail_area, n - 2)},
                    when=lambda n: LAST_ROW + 3 - n,
                ),
            ),
            least_n=4,
            figure=(layers.scatter,),
        ),
        by_t=False,
    )
)
register(
    Question(
        id="correlation-interval",
        settings=(LEVEL,),
        boxes={"low": "rho_low", "high": "rho_high"},
        bind={**BY_Z, "tail_area": "half_alpha", "estimate": "fisher_z", "standard_error": "se_fisher"},
        symbols={"low": "w_L", "high": "w_U"},
        mistakes=(
            Mistake("not-transformed-back", {"rho_low": lambda low: low, "rho_high": lambda high: high}),
            Mistake("alpha-not-halved", {"critical": lambda alpha: z_upper(alpha)}),
        ),
        needs=("n",),
        requires=A_SAMPLE,
        least_n=4,
        figure=(layers.scatter,),
    )
)
