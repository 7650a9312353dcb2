"""A question of one's own: at which x does the fitted line reach a given y?"""

import fitsheet


@fitsheet.step(symbol=r"\hat{x}")
def x_for_target(target, b0, b1):
    return (target - b0) / b1


fitsheet.register(
    fitsheet.Question(
        id="calibration",
        prompt="At which $x$ does the fitted line reach $y = {{target}}${{y_unit}}?",
        idea="Solve the equation of the fitted line for $x$.",
        conclusion="The line reaches it at {{x_for_target}}{{x_unit}}.",
        settings=[fitsheet.Setting("target", default=40)],
        symbols={"target": "y_0"},
        boxes={"x": "x_for_target"},
        mistakes=[
            fitsheet.Mistake(
                "intercept-ignored",
                {"x_for_target": lambda target, b1: target / b1},
                feedback="Subtract the intercept before you divide by the slope.",
            )
        ],
    )
)
