"""The formulas, by topic. Importing the package enters them all in the book of quantities."""

from fitsheet.stats import bivariate, correlation, inference, regression, sums

__all__ = ["bivariate", "correlation", "inference", "regression", "sums"]
