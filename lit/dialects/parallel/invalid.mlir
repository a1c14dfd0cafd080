// RUN: stencil-opt %s --split-input-file --verify-diagnostics | filecheck %s

func.func @main(%n: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: expected 1 lower and 1 upper bounds
  parallel.for (%i) from (%n, %n) to (%n) { parallel.yield }
  func.return
}

// -----

func.func @main(%n: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: expected 2 iterators, found 1
  parallel.wavefront (%i) from (%n, %n) to (%n, %n) { parallel.yield }
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: the body must end in `parallel.yield` with 1 value, one for each result
  %sum = parallel.single -> f64 { parallel.yield }
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: `runtime.barrier` needs all threads, so it cannot stand inside `parallel.single`
  parallel.single {
    runtime.barrier
    parallel.yield
  }
  func.return
}

// -----

func.func @f(%v: f64) {
  // CHECK: :[[# @LINE + 1]]:3: error: this ends only a `parallel` op
  parallel.yield
}
