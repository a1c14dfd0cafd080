"""Arrays that only carry values from one nest to the next, and could be recomputed instead."""

from collections.abc import Iterator
from typing import NamedTuple

import islpy as isl
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir.affine import AffineConstantExpr

from stencil_opt.dialects import loop
from stencil_opt.dialects.declarations import is_scalar_arithmetic
from stencil_opt.dialects.symbols import nested
from stencil_opt.passes.analysis.accesses import Polyhedra, accesses_by_array


class Handover(NamedTuple):
    """One statement stores an array, and one in the next nest loads it. Nothing else does."""

    array: loop.ArrayOp
    store: loop.StoreOp
    loads: list[loop.LoadOp]

    @property
    def producer(self) -> loop.StatementOp:
        return self.store.statement

    @property
    def consumer(self) -> loop.StatementOp:
        return self.loads[0].statement

    def iterator_positions(self) -> list[int]:
        """For each of the producer's iterators, which index of the array it is."""
        store = self.store
        return [
            position
            for iterator in self.producer.body.block.args
            for position, index in enumerate(store.indices)
            if store.is_just(index, iterator)
        ]

    def recomputation(self) -> float:
        """About how often each element is loaded."""
        producer, consumer = (_box_volume(s.instances) for s in (self.producer, self.consumer))
        return len(self.loads) * consumer / producer


def handovers(module: ModuleOp) -> Iterator[Handover]:
    """Those in which every load could evaluate the producer's body anew, and get the same value."""
    for array, (store, *rest) in accesses_by_array(module).items():
        loads = [load for load in rest if isinstance(load, loop.LoadOp)]
        if isinstance(store, loop.StoreOp) and rest and loads == rest:
            handover = Handover(array, store, loads)
            if not array.extent.data.live_out and _is_simple(handover) and _keeps_values(handover):
                yield handover


def _is_simple(handover: Handover) -> bool:
    """Two adjacent nests of constant size, of which the first only fills the array pointwise."""
    producer, consumer = handover.producer, handover.consumer
    following = producer.nest.next_op
    while following is not None and is_scalar_arithmetic(following):
        following = following.next_op
    varying = [i for i in handover.store.indices if not isinstance(i, AffineConstantExpr)]
    return (
        following is consumer.nest
        and all(load.statement is consumer for load in handover.loads)
        and not any(s.nest.arguments or len(s.nest.statements) > 1 for s in (producer, consumer))
        and not producer.nest.sums
        and len(nested(producer, loop.StoreOp)) == 1
        and len(varying) == len(producer.body.block.args) == len({*handover.iterator_positions()})
        and len(varying) == len(handover.iterator_positions())
        and not consumer.instances.is_empty()
    )


def _keeps_values(handover: Handover) -> bool:
    """Each load sees a value of the producer's, whose inputs the consumer leaves alone."""
    inputs = {load.array for load in nested(handover.producer, loop.LoadOp)}
    if any(store.array in inputs for store in nested(handover.consumer, loop.StoreOp)):
        return False
    stored = Polyhedra(handover.producer.nest).elements([handover.store], wrap_time=False)
    loaded = Polyhedra(handover.consumer.nest).elements(handover.loads, wrap_time=False)
    return (
        loaded.range().is_subset(stored.range()) and not handover.array.extent.data.has_time_index
    )


def _box_volume(points: isl.Set) -> int:
    volume = 1
    for axis in range(points.dim(isl.dim_type.set)):
        volume *= points.dim_max_val(axis).to_python() - points.dim_min_val(axis).to_python() + 1
    return volume
