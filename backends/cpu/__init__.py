"""Machine code for x86-64 and AArch64 processors."""

from pathlib import Path
from string import Template

import llvmlite.binding as llvm
from xdsl.dialects.builtin import ModuleOp

from stencil_opt.backends.cpu.emitter import CpuEmitter
from stencil_opt.runtime import abi
from stencil_opt.runtime.execution import Binary
from stencil_opt.runtime.machine import Machine, close_with

# The hint that a core is spinning: its declaration, and a call.
_PAUSE = {
    "aarch64": ("declare void @llvm.aarch64.hint(i32)", "call void @llvm.aarch64.hint(i32 1)"),
    "x86_64": ("declare void @llvm.x86.sse2.pause()", "call void @llvm.x86.sse2.pause()"),
}


class CpuCode:
    """A fully lowered module, as LLVM has it after optimising."""

    def __init__(self, source: ModuleOp, machine: Machine) -> None:
        emitter = CpuEmitter(source, machine)
        self._manifest = emitter.emit()
        self._target = machine.target()
        self._context = llvm.create_context()
        self._module = self._parse(str(emitter.module), machine)
        close_with(self, self._module, self._context)
        self._module.link_in(self._parse(_team_routines(machine), machine))
        for function in self._module.functions:
            if function.name.startswith("team."):
                function.linkage = llvm.Linkage.internal
        self._module.verify()
        self._optimise()

    def _parse(self, text: str, machine: Machine) -> llvm.ModuleRef:
        module = llvm.parse_assembly(text, self._context)
        module.triple, module.data_layout = machine.triple, str(self._target.target_data)
        return module

    def _optimise(self) -> None:
        """Our passes have done the loop work, and LLVM's full pipeline would only cost time."""
        builder = llvm.create_pass_builder(self._target, llvm.create_pipeline_tuning_options())
        passes = llvm.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.add_loop_rotate_pass()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._module, builder)

    def llvm_ir(self) -> str:
        return str(self._module)

    def assembly(self) -> str:
        return self._target.emit_assembly(self._module)

    def binary(self) -> Binary:
        return Binary(self._target.emit_object(self._module), self._manifest)


def _team_routines(machine: Machine) -> str:
    declaration, call = _PAUSE.get(machine.architecture, ("", ""))
    text = Path(__file__).with_name("team.ll").read_text()
    return Template(text).substitute(vars(abi), DECLARE_PAUSE=declaration, PAUSE=call)
