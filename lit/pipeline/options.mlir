// RUN: stencil-opt %s --pass-pipeline=auto | filecheck %s --check-prefix AUTO
// AUTO-NOT: {{continuous\.|discrete\.|solver\.|loop\.|parallel\.}}
// AUTO:     vector.store
// AUTO-NOT: {{continuous\.|discrete\.|solver\.|loop\.|parallel\.}}

// RUN: stencil-opt %s --print-pipeline | filecheck %s --check-prefix PLAN
// PLAN:      continuous-discretise {{ *}}removes `continuous`, which the target forbids
// PLAN-NEXT: discrete-initialise
// PLAN:      builtin-clean-up {{ *}}provides `clean`, which loop-fix-arithmetic requires
// PLAN-NEXT: loop-fix-arithmetic
// PLAN:      scf-vectorise {{ *}}an optimisation that runs by default

// RUN: stencil-opt %s --stop-at loop | stencil-opt --print-pipeline | filecheck %s --check-prefix REST
// REST-NOT: loop-schedule
// REST:     loop-to-parallel

// RUN: stencil-opt %s -p "auto{without=scf-vectorise}" | filecheck %s --check-prefix SCALAR
// SCALAR-NOT: vector.store
// SCALAR:     memref.store
// SCALAR-NOT: vector.store

// RUN: stencil-opt %s -p continuous-discretise,cse | filecheck %s --check-prefix LIST
// LIST: discrete.initial @u

// RUN: xdsl-opt %s -p continuous-discretise | filecheck %s --check-prefix LIST

// RUN: not stencil-opt %s -p solver-to-loop,continuous-discretise 2>&1 | filecheck %s --check-prefix EARLY
// EARLY: error: solver-to-loop cannot run here: it requires `discrete` {{.*}}, which continuous-discretise provides

// RUN: not stencil-opt %s -p continuous-discretise,solver-to-loop 2>&1 | filecheck %s --check-prefix SKIPPED
// SKIPPED: error: solver-to-loop cannot run here: it forbids `initial-values` {{.*}}, which discrete-initialise removes

// RUN: not stencil-opt %s -p "auto{without=loop-schedule}" 2>&1 | filecheck %s --check-prefix NEEDED
// NEEDED: error: loop-to-parallel requires `scheduled` {{.*}}, and no pass provides it once loop-schedule is left out

// RUN: not stencil-opt %s -p loop-shedule 2>&1 | filecheck %s --check-prefix TYPO
// TYPO: error: unknown pass `loop-shedule`; did you mean `loop-schedule`?

// RUN: not stencil-opt %s -p "auto{" 2>&1 | filecheck %s --check-prefix SYNTAX
// SYNTAX: error: cannot read the pipeline `auto{`: Expected

// RUN: not stencil-opt %s -p auto,cse 2>&1 | filecheck %s --check-prefix MIXED
// MIXED: error: a list of passes is run as given

continuous.domain @line <lower = [0.0], upper = [1.0], cells = [64]>
continuous.function @u on @line
continuous.initial @u {
  %x = continuous.coordinate x
  continuous.yield %x
}

func.func @main() {
  func.return
}
