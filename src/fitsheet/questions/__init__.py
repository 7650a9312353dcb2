"""The catalogue: what each question asks, its boxes, its named mistakes and its figure."""

from fitsheet.questions import bivariate, correlation, regression, understanding

__all__ = ["bivariate", "correlation", "regression", "understanding"]
