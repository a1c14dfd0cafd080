"""The constants and functions that ExaSlang has built in."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

from stencil_opt.dialects.builder import Value

CONSTANTS: Mapping[str, float] = {
    **dict.fromkeys(("π", "PI", "Pi", "pi", "M_PI"), math.pi),
    "SQRT2": math.sqrt(2),
}
_LONGEST_PRODUCT = 8


class Function(NamedTuple):
    arity: int
    fold: Callable[..., float]
    build: Callable[..., Value]
    takes_more: bool = False


def power(base: Value, exponent: Value) -> Value:
    """Small whole powers are products, which vectorise and cost far less than `pow`."""
    if exponent.constant in range(1, _LONGEST_PRODUCT + 1):
        return reduce(Value.__mul__, [base] * int(exponent.constant))
    return base.builder.call("pow", base, exponent)


def _call(name: str) -> Callable[..., Value]:
    return lambda first, *rest: first.builder.call(name, first, *rest)


def _extreme(fold: Callable[..., float], name: str) -> Function:
    return Function(2, fold, lambda *values: reduce(_call(name), values), takes_more=True)


_AS_IN_PYTHON = "acos asin atan ceil cos cosh erf exp exp2 floor log log10 sin sinh sqrt tan tanh"

FUNCTIONS: Mapping[str, Function] = {
    **{name: Function(1, getattr(math, name), _call(name)) for name in _AS_IN_PYTHON.split()},
    **dict.fromkeys(("abs", "fabs"), Function(1, math.fabs, _call("abs"))),
    **dict.fromkeys(("max", "fmax"), _extreme(max, "max")),
    **dict.fromkeys(("min", "fmin"), _extreme(min, "min")),
    "atan2": Function(2, math.atan2, _call("atan2")),
    "exp10": Function(1, lambda a: 10.0**a, lambda a: power(a.builder(10.0), a)),
    "ldexp": Function(2, lambda a, n: a * 2.0**n, lambda a, n: a * _call("exp2")(n)),
    "ln": Function(1, math.log, _call("log")),
    "pow": Function(2, math.pow, power),
}
