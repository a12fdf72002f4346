"""A fast and exact perceptron, with scikit-learn's interface."""

from ._kernels import axpy, dot, dot_rows
from ._native import version as _version
from ._perceptron import Perceptron, PerceptronCV, load

__all__ = ["Perceptron", "PerceptronCV", "axpy", "dot", "dot_rows", "load"]
__version__ = _version
