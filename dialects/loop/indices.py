"""Affine index expressions as text. One spelling serves both MLIR and, nearly, isl."""

from collections.abc import Sequence

from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineExpr,
    AffineSymExpr,
)

Kind = AffineBinaryOpKind


def spell(index: AffineExpr, names: Sequence[str], *, for_isl: bool = False) -> str:
    """`2 * %x - 1`, given the name of each symbol."""

    def factor(operand: AffineExpr) -> str:
        text = spell(operand, names, for_isl=for_isl)
        return f"({text})" if isinstance(operand, AffineBinaryOpExpr) else text

    match index:
        case AffineSymExpr(position):
            return names[position]
        case AffineConstantExpr(value):
            return str(value)
        case AffineBinaryOpExpr(Kind.Add, left, AffineConstantExpr(value)) if value < 0:
            return f"{spell(left, names, for_isl=for_isl)} - {-value}"
        case AffineBinaryOpExpr(Kind.Add, left, right):
            return f"{spell(left, names, for_isl=for_isl)} + {spell(right, names, for_isl=for_isl)}"
        case AffineBinaryOpExpr(Kind.Mul, left, right):
            return f"{factor(right)} * {factor(left)}"
        case AffineBinaryOpExpr(Kind.FloorDiv | Kind.CeilDiv as kind, left, right) if for_isl:
            return f"{'floor' if kind is Kind.FloorDiv else 'ceil'}({factor(left)} / {right})"
        case AffineBinaryOpExpr(kind, left, right):
            return f"{factor(left)} {kind.get_token()} {right}"
    raise AssertionError(f"not an index expression: {index}")


def is_affine(index: AffineExpr) -> bool:
    """Whether it only multiplies by constants, and only divides by positive ones."""
    match index:
        case AffineBinaryOpExpr(Kind.Add, left, right):
            return is_affine(left) and is_affine(right)
        case AffineBinaryOpExpr(kind, left, AffineConstantExpr(value)):
            return is_affine(left) and (kind is Kind.Mul or value > 0)
    return isinstance(index, AffineSymExpr | AffineConstantExpr)
