// RUN: stencil-opt %s -t llvm --split-input-file --verify-diagnostics | filecheck %s

// CHECK: error: the program has nothing to run
func.func private @helper() {
  func.return
}

// -----

// CHECK: error: `runtime.barrier` cannot stand outside a function
runtime.barrier
func.func @main() {
  func.return
}

// -----

// CHECK: error: @elsewhere has no body
func.func private @elsewhere()
func.func @main() {
  func.call @elsewhere() : () -> ()
  func.return
}

// -----

// CHECK: error: the type f16 cannot be compiled
func.func private @half(%x: f16) {
  func.return
}
func.func @main() {
  func.return
}

// -----

// CHECK: error: `memref.alloc` cannot be compiled
func.func @main() {
  %m = memref.alloc() : memref<4xf64>
  %i = arith.constant 0 : index
  %v = memref.load %m[%i] : memref<4xf64>
  runtime.print "{}" (%v : f64)
  func.return
}

// -----

// CHECK: error: a loop's step must be positive, found 0
func.func @main() {
  %i = arith.constant 0 : index
  scf.for %j = %i to %i step %i {
    runtime.barrier
  }
  func.return
}

// -----

// CHECK: error: no field is named "v"
func.func @main() {
  %given = runtime.given "v"
  scf.if %given {
    runtime.barrier
  }
  func.return
}

// -----

// CHECK: error: a global must be a dense constant
"memref.global"() <{sym_name = "a", sym_visibility = "private", type = memref<4xi32>, initial_value}> : () -> ()
func.func @main() {
  func.return
}

// -----

// CHECK: error: the view must be a `#runtime.view` within the 4 elements
"memref.global"() <{sym_name = "a", sym_visibility = "private", type = memref<4xf64>, initial_value}>
  {runtime.view = #runtime.view<offset = 1, shape = [4], strides = [1]>} : () -> ()
func.func @main() {
  func.return
}

// -----

// CHECK: error: @a is a memref<4xf64>; use that type here
"memref.global"() <{sym_name = "a", sym_visibility = "private", type = memref<4xf64>, initial_value}> : () -> ()
func.func @main() {
  %m = memref.get_global @a : memref<9xf64>
  %i = arith.constant 8 : index
  %v = memref.load %m[%i] : memref<9xf64>
  runtime.print "{}" (%v : f64)
  func.return
}
