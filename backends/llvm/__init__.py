"""One walk from the lowest layer to LLVM IR. A target adds its memory and its runtime."""
