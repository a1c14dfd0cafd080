// What would crash the process is an error at its line instead.

// RUN: not stencil-run %s --set divisor=0 2>&1 | filecheck %s --check-prefix DIVISION
// RUN: not stencil-run %s 2>&1 | filecheck %s --check-prefix RECURSION

func.func private @forever() {
  // RECURSION: traps.mlir:8:3: error: calls are nested 200 deep
  func.call @forever() : () -> ()
  func.return
}

func.func @main() {
  %divisor = runtime.parameter "divisor" = 1 : index
  // DIVISION: traps.mlir:15:3: error: this divides by zero
  %one = arith.divsi %divisor, %divisor : index
  runtime.print "{}" (%one : index)
  func.call @forever() : () -> ()
  func.return
}
