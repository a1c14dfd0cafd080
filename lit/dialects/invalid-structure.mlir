// RUN: stencil-opt %s --split-input-file --verify-diagnostics | filecheck %s

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
// CHECK: :[[# @LINE + 1]]:1: error: @G is declared twice; rename one
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
// CHECK: :[[# @LINE + 1]]:1: error: unknown op `discrete.feild`; did you mean `discrete.field`?
discrete.feild @u on @G

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:19: error: %a is not defined above this use; there are none
  %b = arith.negf %a : f64
  func.return
}

// -----

loop.array @a <shapes = [[4]]>
func.func @main() {
  loop.nest {
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      // CHECK: :[[# @LINE + 1]]:25: error: %i-1 is not defined above this use; a name may contain `-`, so put spaces around a minus sign
      %v = loop.load @a[%i-1]
      loop.yield
    }
  }
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: Integer value 300 is out of range for type i8 which supports values in the range [-128, 256)
  %n = arith.constant 300 : i8
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
%one = arith.constant 1.0 : f64
// CHECK: :[[# @LINE + 1]]:1: error: Operation using value defined out of its IsolatedFromAbove parent: YieldOp(discrete.yield %one)
discrete.initial @u {
  discrete.yield %one
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: Expected 1 result, but got 0
  "runtime.given"() : () -> ()
  func.return
}

// -----

// CHECK: :[[# @LINE + 1]]:1: error: a region holds one block; use `scf` ops for control flow
func.func @main() {
  func.return
^second:
  func.return
}

// -----

// CHECK: :[[# @LINE + 1]]:1: error: this region is empty; it needs at least its terminator
func.func @main() {
^entry:
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
// CHECK: :[[# @LINE + 1]]:1: error: modules do not nest; move its contents out
builtin.module {}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: 'discrete.grid' expects parent op 'builtin.module'
  discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: this number does not fit in 64 bits
  %n = arith.constant 99999999999999999999 : index
  func.return
}

// -----

func.func @f(%l: index) {
  // CHECK: :[[# @LINE + 1]]:3: error:
  %n = loop.table %l in [99999999999999999999]
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: this region is empty; it needs at least its terminator
  "parallel.single"() ({}) : () -> ()
  func.return
}

// -----

// CHECK: error: the text ends too soon; is a bracket still open?
func.func @main() {
  func.return
