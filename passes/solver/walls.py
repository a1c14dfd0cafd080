"""Boundary conditions as statements over the points of each wall.

Along the outward normal, in cells, the wall is at 0. Nodes sit at whole distances from it and
cell centres at half ones; those inside the domain are negative.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from xdsl.ir.affine import AffineExpr

from stencil_opt.dialects import discrete, solver
from stencil_opt.dialects.builder import Builder, Value
from stencil_opt.dialects.declarations import BoundaryDeclaration
from stencil_opt.dialects.discrete import Access, FieldOp
from stencil_opt.dialects.geometry import AXES, Closure, Condition, Placement, Side
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.symbols import name_of
from stencil_opt.passes.expressions import weighted_sum
from stencil_opt.passes.solver.ghosts import Ghosts, margins
from stencil_opt.passes.solver.sites import Frame, Site
from stencil_opt.passes.weights import HALF, lagrange_weights

WALL = Fraction(0)


class Rule(NamedTuple):
    """The value at `target` is a weighted sum of the field's values and the condition's."""

    target: Fraction
    weights: Mapping[Fraction, Fraction]
    given: Fraction = Fraction(0)


def rules(closure: Closure, at: Placement, ghosts: int) -> list[Rule]:
    outermost = WALL if at is Placement.NODE else -HALF
    beyond = [outermost + 1 + layer for layer in range(ghosts)]
    if closure.kind is Condition.MIRROR:
        return [Rule(target, {-target: Fraction(1)}) for target in beyond]
    if closure.kind is Condition.EXTRAPOLATE:
        return [_extrapolation(at, closure.order, target) for target in beyond]

    first = -1 if at is Placement.NODE else -HALF
    inner = [Fraction(first - step) for step in range(closure.order)]
    wall_slope, *slopes = lagrange_weights([WALL, *inner], derivative=1)
    found: list[Rule] = []
    for target in [WALL] * (at is Placement.NODE) + beyond:
        wall, *weights = lagrange_weights([WALL, *inner], target)
        if closure.kind is Condition.NEUMANN:  # The wall's value is that which gives the slope.
            wall /= wall_slope
            weights = [w - wall * slope for w, slope in zip(weights, slopes, strict=True)]
        found.append(Rule(target, {p: w for p, w in zip(inner, weights, strict=True) if w}, wall))
    return found


def _extrapolation(at: Placement, order: int, target: Fraction) -> Rule:
    points = [(WALL if at is Placement.NODE else -HALF) - step for step in range(order + 1)]
    weights = zip(points, lagrange_weights(points, target), strict=True)
    return Rule(target, {point: weight for point, weight in weights if weight})


def apply_boundary(b: Builder, op: solver.ApplyBoundaryOp, ghosts: Ghosts) -> None:
    field, boundaries = op.field, op.field.boundaries
    by_side = {
        side: rules(boundaries[side].closure.data, field.placement, ghosts[side])
        for side in op.mesh.sides
        if side in boundaries
    }
    if op.refresh.data.interior_only and not any(r.weights for rs in by_side.values() for r in rs):
        return
    for axis in range(op.mesh.rank):
        frame = Frame(b, op, op.step)
        time = b(0.0 if op.time is None else op.time)
        for side in Side.of(axis):
            if by_side.get(side):
                with b.at(boundaries[side].location):
                    _write_side(frame, side, by_side[side], margins(ghosts, op.mesh.rank), time)
        frame.nest.finish()


def _write_side(
    frame: Frame, side: Side, side_rules: Sequence[Rule], ghosts: Sequence[int], time: Value
) -> None:
    field = frame.op.field
    along = [axis for axis in reversed(range(frame.mesh.rank)) if axis != side.axis]
    # Earlier axes have their ghosts by now, and this one carries them into the corners.
    beyond = {axis: ghosts[axis] if axis < side.axis else 0 for axis in along}
    short = int(field.placement is Placement.CELL)
    bounds = [frame.bounds(axis, -margin, short - margin) for axis, margin in beyond.items()]

    def body(*iterators: Value) -> None:
        point = dict(zip(along, iterators, strict=True))
        wall = _WallSite(frame, field.boundaries[side], side, point, time)
        given = wall.condition()
        for rule in side_rules:
            value = wall.combine(field, rule.weights) + given * float(rule.given)
            frame.store(value, field, wall.at(field, rule.target), Access())

    frame.nest.statement(side.value, [AXES[axis] for axis in along], bounds, body)


class _WallSite(Site):
    def __init__(
        self,
        frame: Frame,
        boundary: BoundaryDeclaration,
        side: Side,
        along: Mapping[int, Value],
        time: Value,
    ) -> None:
        self.boundary, self.side = boundary, side
        self.wall = frame.cells[side.axis] if side.is_high else frame.builder(0)
        point = [along.get(axis, self.wall) for axis in range(frame.mesh.rank)]
        super().__init__(frame, point, time)
        self._loaded: dict[tuple[FieldOp, Fraction], Value] = {}

    def condition(self) -> Value:
        """The value on the wall, or the slope per cell."""
        if self.boundary.body is None:
            return self.builder(0.0)
        given = self.evaluate(self.boundary.body)
        is_slope = self.boundary.closure.data.kind is Condition.NEUMANN
        return given * self.frame.spacing(self.side.axis) if is_slope else given

    def at(self, field: FieldOp, distance: Fraction) -> list[AffineExpr]:
        offset = distance if self.side.is_high else -distance
        offset -= HALF * (field.placement is Placement.CELL)
        nest, normal = self.frame.nest, self.side.axis
        return [
            nest.index(index, f"n{AXES[axis]}") + int(offset)
            if axis == normal
            else nest.index(index)
            for axis, index in enumerate(self.point)
        ]

    def combine(self, field: FieldOp, weights: Mapping[Fraction, Fraction]) -> Value:
        for distance in weights:
            if (field, distance) not in self._loaded:
                self._require_inside(field, -distance)
                point = self.at(field, distance)
                self._loaded[field, distance] = self.frame.load(
                    self.boundary, field, point, Access()
                )
        terms = ((self.builder(float(w)), self._loaded[field, d]) for d, w in weights.items())
        return weighted_sum(self.builder, terms)

    def _require_inside(self, field: FieldOp, depth: Fraction) -> None:
        level = self.frame.level.constant
        cells = field.mesh.cells_on(field.levels[0] if level is None else level)[self.side.axis]
        # The node on the far wall is no use if a condition of its own sets it.
        far_is_set = field is self.frame.op.field and self.boundary.closure.data.takes_value
        if depth > cells or (depth == cells and far_is_set):
            raise error_at(
                self.boundary,
                f"the boundary values of `{name_of(self.frame.op.field)}` need more than the "
                f"{cells} cells that the grid has along {AXES[self.side.axis]}; "
                "refine the grid or lower the order",
            )

    def position(self, axis: int, shift: float) -> Value:
        if axis == self.side.axis:
            return self.wall.as_real() + shift
        return super().position(axis, shift)

    def read(self, op: discrete.ValueOp) -> Value:
        if op.access.data != Access() or op.field.placement is not self.frame.op.field.placement:
            raise error_at(
                op,
                "a boundary value can read another field only on the wall itself, "
                "without derivatives, and with the same placement",
            )
        order = self.boundary.closure.data.order
        return self.combine(op.field, _extrapolation(op.field.placement, order, WALL).weights)
