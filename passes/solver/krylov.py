"""Krylov methods for `A x = b`, each as the scalars that it starts with and one iteration."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from stencil_opt.dialects.builder import Operand, Value
from stencil_opt.dialects.discrete import FieldOp
from stencil_opt.dialects.solver import System
from stencil_opt.passes.solver.algebra import Algebra


class Method(ABC):
    """Its state is a list of scalars. The first is the residual norm, up to its sign."""

    def __init__(self, on: Algebra, system: System, vector: Callable[[str], FieldOp]) -> None:
        self.on, self.A, self.x, self.r = on, system.operator, system.unknown, system.residual
        self.vector = vector
        """Declares a work vector that has the unknown's conditions, made homogeneous."""

    @abstractmethod
    def start(self, norm: Value) -> Sequence[Operand]:
        """The first state, given that `r` holds the residual and `norm` its norm."""

    @abstractmethod
    def step(self, *state: Value) -> Sequence[Operand]: ...

    def norm(self, vector: FieldOp) -> Value:
        return self.on.norm(vector, lambda: self.on[vector])

    def copy(self, target: FieldOp, source: FieldOp) -> None:
        self.on.assign(target, lambda: self.on[source])

    def add(self, target: FieldOp, factor: Value, source: FieldOp) -> None:
        self.on.assign(target, lambda: self.on[target] + factor * self.on[source])

    def multiply(self, target: FieldOp, source: FieldOp) -> None:
        self.on.assign(target, lambda: self.on.apply(self.A, source))


class ConjugateGradients(Method):
    def start(self, norm: Value) -> Sequence[Operand]:
        self.p, self.Ap = self.vector("p"), self.vector("Ap")
        self.copy(self.p, self.r)
        return [norm]

    def step(self, *state: Value) -> Sequence[Operand]:
        (norm,) = state
        on, r, p, Ap = self.on, self.r, self.p, self.Ap
        self.multiply(Ap, p)
        alpha = on.ratio(norm * norm, on.dot(p, Ap))
        self.add(self.x, alpha, p)
        self.add(r, -alpha, Ap)
        next_norm = self.norm(r)
        beta = on.ratio(next_norm * next_norm, norm * norm)
        on.assign(p, lambda: on[r] + beta * on[p])
        return [next_norm]


class ConjugateResiduals(Method):
    def start(self, norm: Value) -> Sequence[Operand]:
        self.p, self.Ap, self.Ar = map(self.vector, ("p", "Ap", "Ar"))
        self.copy(self.p, self.r)
        self.multiply(self.Ap, self.p)
        return [norm, self.on.dot(self.r, self.Ap)]

    def step(self, *state: Value) -> Sequence[Operand]:
        _, energy = state
        on, r, p, Ap, Ar = self.on, self.r, self.p, self.Ap, self.Ar
        alpha = on.ratio(energy, on.dot(Ap, Ap))
        self.add(self.x, alpha, p)
        self.add(r, -alpha, Ap)
        self.multiply(Ar, r)
        next_energy = on.dot(r, Ar)
        beta = on.ratio(next_energy, energy)
        on.assign(p, lambda: on[r] + beta * on[p])
        on.assign(Ap, lambda: on[Ar] + beta * on[Ap])
        return [self.norm(r), next_energy]


class BiCGStab(Method):
    def start(self, norm: Value) -> Sequence[Operand]:
        self.shadow, self.p, self.Ap, self.As = map(self.vector, ("shadow", "p", "Ap", "As"))
        self.copy(self.shadow, self.r)
        self.copy(self.p, self.r)
        return [norm, norm * norm]

    def step(self, *state: Value) -> Sequence[Operand]:
        _, rho = state
        on, x, r, p, Ap, As = self.on, self.x, self.r, self.p, self.Ap, self.As
        self.multiply(Ap, p)
        alpha = on.ratio(rho, on.dot(self.shadow, Ap))
        self.add(r, -alpha, Ap)  # For the rest of the step, `r` is the textbook's `s`.
        self.multiply(As, r)
        omega = on.ratio(on.dot(As, r), on.dot(As, As))
        on.assign(x, lambda: on[x] + alpha * on[p] + omega * on[r])
        self.add(r, -omega, As)
        next_rho = on.dot(self.shadow, r)
        beta = on.ratio(next_rho, rho) * on.ratio(alpha, omega)
        on.assign(p, lambda: on[r] + beta * (on[p] - omega * on[Ap]))
        return [self.norm(r), next_rho]


class MinRes(Method):
    """Lanczos vectors `v`, whose tridiagonal matrix is made triangular by Givens rotations."""

    def start(self, norm: Value) -> Sequence[Operand]:
        on, names = self.on, ("v", "v_old", "w", "w_old", "work")
        self.v, self.v_old, self.w, self.w_old, self.work = map(self.vector, names)
        on.assign(self.v, lambda: on[self.r] * on.ratio(1.0, norm))
        for vector in (self.v_old, self.w, self.w_old):
            on.assign(vector, lambda: 0.0)
        return [norm, 0.0, 1.0, 0.0, 1.0, 0.0]

    def step(self, *state: Value) -> Sequence[Operand]:
        eta, beta, cos, sin, cos_old, sin_old = state
        on, v, v_old, w, w_old, work = self.on, self.v, self.v_old, self.w, self.w_old, self.work
        on.assign(work, lambda: on.apply(self.A, v) - beta * on[v_old])
        alpha = on.dot(work, v)
        on.assign(v_old, lambda: on[work] - alpha * on[v])
        next_beta = self.norm(v_old)

        far, near = sin_old * beta, sin * alpha + cos * cos_old * beta
        unrotated = cos * alpha - sin * cos_old * beta
        scale = on.ratio(
            1.0, on.builder.call("sqrt", unrotated * unrotated + next_beta * next_beta)
        )
        next_cos, next_sin = unrotated * scale, next_beta * scale

        on.assign(work, lambda: (on[v] - far * on[w_old] - near * on[w]) * scale)
        self.copy(w_old, w)
        self.copy(w, work)
        self.add(self.x, next_cos * eta, w)
        on.assign(work, lambda: on[v_old] * on.ratio(1.0, next_beta))
        self.copy(v_old, v)
        self.copy(v, work)
        return [-next_sin * eta, next_beta, next_cos, next_sin, cos, sin]
