"""A NumPy evaluator of the IR at every layer: the oracle against which the passes are tested.

It follows the definitions of the ops, shares no code with the passes, and is meant for small grids.
"""

from stencil_opt.backends.reference.interpreter import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate"]
