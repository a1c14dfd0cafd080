"""Runs a module's functions op by op, as a team of one thread."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from xdsl.dialects import func, memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, Region, SSAValue

from stencil_opt.backends.reference import (
    arithmetic,
    krylov,
    memory,
    multigrid,
    nests,
    problems,
    sweeps,
)
from stencil_opt.backends.reference.boundaries import apply_conditions
from stencil_opt.backends.reference.declarations import declare_fields
from stencil_opt.backends.reference.start import initialise
from stencil_opt.dialects import loop, parallel, runtime, solver
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.symbols import declared, entry_point, name_of, resolve
from stencil_opt.errors import Error, suggestion
from stencil_opt.runtime.manifest import fill

Values = dict[SSAValue, Any]
"""The values of one call of a function."""
Results = Sequence[Any]


@dataclass(frozen=True)
class Evaluation:
    fields: dict[str, np.ndarray]
    """The live-out fields: finest level, step 0, no ghosts, axes in x, y, z order."""
    output: str
    """What the program printed."""
    failures: list[str]
    """The reasons why the result is not to be trusted."""


def evaluate(module: ModuleOp, /, **arrays: ArrayLike) -> Evaluation:
    """Run a verified module. Arrays replace the initial values of the fields of their names."""
    with np.errstate(all="ignore"):
        return _Interpreter(module, arrays).run()


class _Interpreter:
    def __init__(self, module: ModuleOp, given: Mapping[str, ArrayLike]) -> None:
        self._module = module
        self._given = given
        self._fields = declare_fields(module)
        self._arrays = {
            name_of(op): nests.Array(op.extent.data) for op in declared(module, loop.ArrayOp)
        }
        self._buffers = {
            name_of(op): memory.allocate(op) for op in declared(module, memref.GlobalOp)
        }
        self._instances: dict[tuple[Any, ...], list[nests.Instance]] = {}
        self._progress = 0
        self._output = ""
        self._failures: list[str] = []
        self._dialects: Mapping[str, Callable[[Any, Results, Values], Results]] = {
            "func": self._control_flow,
            "scf": self._control_flow,
            "parallel": self._parallel,
            "solver": self._solver,
            "loop": self._loop,
            "memref": self._memory,
            "vector": self._memory,
            "runtime": self._runtime,
        }

    def run(self) -> Evaluation:
        visible = self._visible()
        for name, array in self._given.items():
            if name not in visible:
                raise Error(f"the program has no field `{name}`; {suggestion(name, visible)}")
            if np.shape(array) != visible[name].shape:
                raise Error(f"`{name}` has shape {visible[name].shape}, found {np.shape(array)}")
            visible[name][...] = array
        initialise(self._module, self._fields, self._given)
        self._region(entry_point(self._module).body, [], {})
        fields = {name: view.copy() for name, view in visible.items()}
        return Evaluation(fields, self._output, self._failures)

    def _visible(self) -> dict[str, np.ndarray]:
        """Views of the fields that the caller gives and gets."""
        views = {name: f.values(f.finest) for name, f in self._fields.items() if f.live_out}
        views |= {name: a.result for name, a in self._arrays.items() if a.extent.live_out}
        for op in declared(self._module, memref.GlobalOp):
            if (view := memory.field_view(op, self._buffers[name_of(op)])) is not None:
                views[name_of(op)] = view
        return views

    def _region(self, region: Region, arguments: Iterable[Any], values: Values) -> list[Any]:
        """Run a region, and return what it hands to its terminator."""
        values.update(zip(region.block.args, arguments, strict=True))
        *body, terminator = region.block.ops
        for op in body:
            operands = [values[operand] for operand in op.operands]
            if (execute := self._dialects.get(op.dialect_name() or "")) is not None:
                values.update(zip(op.results, execute(op, operands, values), strict=True))
            else:
                results = [arithmetic.compute(op, operands)]
                values.update(zip(op.results, results, strict=True))
        return [values[operand] for operand in terminator.operands]

    def _add_up(
        self, op: Operation, work: Iterable[tuple[Region, Iterable[Any]]], values: Values
    ) -> Results:
        """Run regions in turn; the op's results are the sums of what they yield."""
        sums = [np.float64(0)] * len(op.results)
        for region, iterators in work:
            terms = self._region(region, iterators, values)
            sums = [total + term for total, term in zip(sums, terms, strict=True)]
        return sums

    def _control_flow(self, op: Operation, operands: Results, values: Values) -> Results:
        match op:
            case func.CallOp():
                callee = resolve(op, op.callee, func.FuncOp)
                if callee.is_declaration:
                    raise error_at(op, f"{op.callee} has no body to run")
                return self._region(callee.body, operands, {})
            case scf.IfOp():
                taken = op.true_region if operands[0] else op.false_region
                return self._region(taken, [], values) if taken.blocks else []
            case scf.ForOp():
                lower, upper, step, *state = operands
                if step <= 0:
                    raise error_at(op, f"the step of a loop must be positive, found {step}")
                for i in range(lower, upper, step):
                    state = self._region(op.body, [type(lower)(i), *state], values)
                return state
            case scf.WhileOp():
                while True:
                    proceed, *state = self._region(op.before_region, operands, values)
                    if not proceed:
                        return state
                    operands = self._region(op.after_region, state, values)
        raise error_at(op, f"the reference evaluator cannot run `{op.name}`")

    def _parallel(self, op: parallel.SharedWork, bounds: Results, values: Values) -> Results:
        ranges = map(np.arange, bounds[: op.RANK], bounds[op.RANK :])
        return self._add_up(op, ((op.body, point) for point in itertools.product(*ranges)), values)

    def _solver(self, op: Operation, operands: Results, values: Values) -> Results:
        fields = self._fields
        match op:
            case solver.SolveOp():
                problems.solve(op, fields)
            case solver.EvolveOp():
                self._failures += problems.evolve(op, fields, values[op.dt], values[op.steps])
            case solver.SmoothOp():
                multigrid.smooth(op, fields, int(values[op.level]), op.sweeps.value.data)
            case solver.RestrictOp():
                multigrid.restrict(op, fields, int(values[op.level]))
            case solver.ProlongateOp():
                multigrid.prolongate(op, fields, int(values[op.level]))
            case solver.CoarseSolveOp():
                if not krylov.coarse_solve(op, fields, int(values[op.level])):
                    limit = op.method.data.max_iterations
                    self._output += f"Maximum number of cgs iterations ( {limit} ) was exceeded\n"
            case solver.AssignOp():
                check = sweeps.assign(op, fields, values)
                return [] if op.check is None else [check]
            case solver.SumOp():
                return [sweeps.add_up(op, fields, values)]
            case solver.ApplyBoundaryOp():
                step = 0 if op.step is None else int(values[op.step])
                time = 0.0 if op.time is None else values[op.time]
                field = fields[op.target.string_value()]
                apply_conditions(fields, field, int(values[op.level]), step, time)
            case _:
                raise error_at(op, f"the reference evaluator cannot run `{op.name}`")
        return []

    def _loop(self, op: Operation, operands: Results, values: Values) -> Results:
        match op:
            case loop.Access():
                variables = [int(values[variable]) for variable in op.variables]
                indices = [index.eval((), variables) for index in op.indices]
                array, index = self._arrays[op.symbol.string_value()].locate(op, indices)
                if isinstance(op, loop.LoadOp):
                    return [array[index]]
                array[index] = operands[0]
                return []
            case loop.TableOp():
                return [np.take(op.values, operands[0], mode="clip")]
            case loop.NestOp():
                if (key := (op, *operands)) not in self._instances:
                    self._instances[key] = nests.instances(op, operands)
                work = ((statement.body, point) for statement, point in self._instances[key])
                return self._add_up(op, work, values)
        raise error_at(op, f"the reference evaluator cannot run `{op.name}`")

    def _memory(self, op: Operation, operands: Results, values: Values) -> Results:
        if isinstance(op, memref.GetGlobalOp):
            return [self._buffers[op.name_.string_value()]]
        return memory.execute(op, operands)

    def _runtime(self, op: Operation, operands: Results, values: Values) -> Results:
        match op:
            case runtime.GivenOp():
                return [np.bool_(op.key.data in self._given)]
            case runtime.Message():
                self._report(op, fill(op.text.data, [operand.item() for operand in operands]))
            case runtime.ThreadOp():
                return [np.int64(0)]
            case runtime.ThreadCountOp():
                return [np.int64(1)]
            case runtime.TeamSumOp():
                return operands
            case runtime.PostOp():
                self._progress = operands[0]
            case runtime.WaitOp():
                thread, progress = operands
                if thread != 0 or progress > self._progress:
                    raise error_at(op, f"thread {thread} will never post {progress}")
            case runtime.BarrierOp():
                pass
            case _:
                return [arithmetic.compute(op, operands)]
        return []

    def _report(self, op: runtime.Message, text: str) -> None:
        if isinstance(op, runtime.AbortOp):
            raise error_at(op, text)
        if isinstance(op, runtime.FailOp):
            self._failures.append(text)
        else:
            self._output += f"{text}\n"
