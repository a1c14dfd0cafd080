from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import continuous, solver
from stencil_opt.dialects.symbols import declare, name_of, nested, reference, resolve
from stencil_opt.passes.facts import CONTINUOUS, WIDE_SOLVES, is_wide


@dataclass(frozen=True)
class ContinuousAddDefectCorrectionPass(ModulePass):
    """Give each solve with high-order differences a compact twin of its equation.

    `solve @u in @e` becomes `solve @u in @e through @e_compact`. Near a wall a high-order
    operator is one-sided and has no dominant diagonal, so point smoothers diverge on it. Cycles
    on the twin correct the defect of the original, whose solution is the one that is found.
    """

    name = "continuous-add-defect-correction"
    contract = Contract(requires={CONTINUOUS}, removes={WIDE_SOLVES})

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for solve in filter(is_wide, nested(op, solver.SolveOp)):
            equation = resolve(solve, solve.equation, continuous.EquationOp)
            twin = equation.clone()
            twin.sym_name = StringAttr(f"{name_of(equation)}_compact")
            for inner in twin.walk():
                if isinstance(inner, continuous.DerivativeOp | continuous.LaplacianOp):
                    inner.properties["scheme"] = inner.scheme.new(inner.scheme.data.compact())
            solve.approximation = reference(declare(solve, twin, equation.location))
