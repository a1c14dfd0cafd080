// RUN: stencil-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: :[[# @LINE + 1]]:56: error: a view has one stride per axis
builtin.module attributes {runtime.view = #runtime.view<offset = 0, shape = [4], strides = []>} {}

// -----

// CHECK: :[[# @LINE + 1]]:56: error: a view has an offset of 0 or more, and positive extents and strides
builtin.module attributes {runtime.view = #runtime.view<offset = -1, shape = [4], strides = [1]>} {}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:32: error: expected a number, such as `0.5 : f64` or `9 : index`
  %p = runtime.parameter "p" = "one"
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: result 'result' at position 0 does not verify:
  %p = runtime.parameter "p" = 1 : i32
  // CHECK-NEXT: Expected one of f64, index, but got i32
  func.return
}

// -----

func.func @main(%n: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: the text has 2 placeholders, but comes with 1 value
  runtime.print "{} of {}" (%n : index)
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: the value must have the result's type
  %p = "runtime.parameter"() <{key = "p", value = 1 : index}> : () -> f64
  func.return
}
