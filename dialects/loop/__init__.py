"""Statements over integer sets. What they compute, their order and their storage stand apart."""

from xdsl.ir import Dialect

from stencil_opt.dialects.loop.arrays import (
    ArrayOp,
    Extent,
    ExtentAttr,
    Storage,
    StorageAttr,
    TableOp,
)
from stencil_opt.dialects.loop.nests import (
    Access,
    LoadOp,
    Mark,
    NestOp,
    Schedule,
    ScheduleAttr,
    StatementOp,
    StoreOp,
    YieldOp,
)

__all__ = [
    "Access",
    "ArrayOp",
    "Extent",
    "LoadOp",
    "Loop",
    "Mark",
    "NestOp",
    "Schedule",
    "ScheduleAttr",
    "StatementOp",
    "Storage",
    "StorageAttr",
    "StoreOp",
    "TableOp",
    "YieldOp",
]

Loop = Dialect(
    "loop",
    [ArrayOp, LoadOp, NestOp, StatementOp, StoreOp, TableOp, YieldOp],
    [ExtentAttr, ScheduleAttr, StorageAttr],
)
