// RUN: stencil-opt %s -p loop-to-parallel --split-input-file --verify-diagnostics | filecheck %s

// Rows are shared, and the inner loop keeps its mark.
// CHECK-LABEL: builtin.module
// CHECK:       memref.global{{.*}}memref<273xf64>{{.*}}#runtime.view<offset = 0, shape = [16, 16], strides = [1, 17]>
// CHECK:       %[[V0:.+]] = memref.get_global @a
// CHECK-NEXT:  parallel.for (%[[V1:.+]]) from (%c1) to (%c15)
// CHECK-NEXT:  %[[V2:.+]] = arith.muli %[[V1]], %c17
// CHECK-NEXT:  scf.for %[[V3:.+]] = %c1 to %c15 step %c1
// CHECK-NEXT:  %[[V4:.+]] = arith.addi %[[V2]], %[[V3]]
// CHECK-NEXT:  %[[V5:.+]] = memref.load %[[V0]][%[[V4]]]
// CHECK-NEXT:  memref.store %[[V5]], %[[V0]][%[[V4]]]
// CHECK-NEXT:  } {vector}
// CHECK-NEXT:  parallel.yield
loop.array @a <shapes = [[16, 16]]> storage <order = [1, 0]>
func.func @main() {
  loop.nest fixed schedule <map = "{ S[y, x] -> [y, x] }", marks = [parallel, vector]> {
    loop.statement (%y, %x) in "{ S[y, x] : 1 <= y < 15 and 1 <= x < 15 }" {
      %v = loop.load @a[%x, %y]
      loop.store %v to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

// A doacross dimension and the next make a wavefront.
// CHECK-LABEL: builtin.module
// CHECK:       %[[V0:.+]] = memref.get_global @a
// CHECK:       parallel.wavefront (%[[V1:.+]], %[[V2:.+]]) from (%c1, %c1) to (%c15, %c15)
// CHECK-NEXT:  %[[V3:.+]] = arith.muli %[[V1]], %c17
// CHECK-NEXT:  %[[V4:.+]] = arith.addi %[[V3]], %[[V2]]
// CHECK-NEXT:  %[[V5:.+]] = arith.addi %[[V4]], %cm17
// CHECK-NEXT:  %[[V6:.+]] = memref.load %[[V0]][%[[V5]]]
// CHECK-NEXT:  memref.store %[[V6]], %[[V0]][%[[V4]]]
// CHECK-NEXT:  parallel.yield
loop.array @a <shapes = [[16, 16]]> storage <order = [1, 0]>
func.func @main() {
  loop.nest fixed schedule <map = "{ S[y, x] -> [y, x] }", marks = [doacross, sequential]> {
    loop.statement (%y, %x) in "{ S[y, x] : 1 <= y < 15 and 1 <= x < 15 }" {
      %v = loop.load @a[%x, %y - 1]
      loop.store %v to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

// One thread runs what is not shared. A size that is known only at run time is tested first.
// CHECK-LABEL: builtin.module
// CHECK:       %[[V0:.+]] = arith.cmpi sge, %n, %c17
// CHECK-NEXT:  scf.if %[[V0]]
// CHECK-NEXT:  runtime.abort "with n = {} this would reach outside an array; check the level and the sizes" (%n : index)
// CHECK:       %[[V1:.+]] = arith.constant 0.000000e+00
// CHECK:       %[[V2:.+]] = memref.get_global @a
// CHECK-NEXT:  %sum = parallel.single -> f64
// CHECK-NEXT:  %[[V3:.+]] = scf.for %[[V4:.+]] = %c0 to %n step %c1 iter_args(%[[V5:.+]] = %[[V1]]) -> (f64)
// CHECK-NEXT:  %[[V6:.+]] = memref.load %[[V2]][%[[V4]]]
// CHECK-NEXT:  %[[V7:.+]] = arith.addf %[[V5]], %[[V6]]
// CHECK-NEXT:  scf.yield %[[V7]]
// CHECK:       parallel.yield %[[V3]]
loop.array @a <shapes = [[16]]> storage <order = [0]>
func.func @f(%n: index) {
  %sum = loop.nest (n = %n) fixed schedule <map = "{ S[i] -> [i] }", marks = [sequential]> -> f64 {
    loop.statement (%i) in "{ S[i] : 0 <= i < n }" {
      %v = loop.load @a[%i]
      loop.yield %v
    }
  }
  func.return
}

// -----

loop.array @a <shapes = [[16, 16]]> storage <order = [1, 0]>
func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: S[1, 1] (line [[# @LINE + 2]]) writes an element of @a that S[1, 2] (line [[# @LINE + 2]]) then reads, but the schedule may run them at the same time; mark that dimension sequential
  loop.nest fixed schedule <map = "{ S[y, x] -> [y, x] }", marks = [parallel, vector]> {
    loop.statement (%y, %x) in "{ S[y, x] : 1 <= y < 15 and 1 <= x < 15 }" {
      %v = loop.load @a[%x - 1, %y]
      loop.store %v to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

loop.array @a <shapes = [[16]]> storage <order = [0]>
func.func @main() {
  loop.nest fixed schedule <map = "{ S[i] -> [i] }", marks = [parallel]> {
    loop.statement (%i) in "{ S[i] : 0 <= i < 16 }" {
      // CHECK: :[[# @LINE + 1]]:7: error: S[15] reaches @a[16], which is outside the array; narrow the statement's set, or give the array more room or `ghosts`
      %v = loop.load @a[%i + 1]
      loop.yield
    }
  }
  func.return
}

// -----

// No level is safe.
loop.array @a <shapes = [[2], [4]], first_level = 0> storage <order = [0]>
func.func @f(%l: index) {
  %n = loop.table %l in [2, 4]
  loop.nest (l = %l, n = %n) fixed schedule <map = "{ S[i] -> [i] }", marks = [parallel]> {
    loop.statement (%i) in "{ S[i] : 0 <= i <= n }" {
      // CHECK: :[[# @LINE + 1]]:7: error: S[2] with l = 0, n = 2 reaches @a[0, 2], which is outside the array; narrow the statement's set, or give the array more room or `ghosts`
      %v = loop.load @a[%l, %i]
      loop.yield
    }
  }
  func.return
}
