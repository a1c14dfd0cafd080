// RUN: stencil-opt %s -p parallel-to-threads --split-input-file --verify-diagnostics | filecheck %s

// Each thread takes one run of iterations, and the sums are added across the team.
// CHECK-LABEL: builtin.module
// CHECK:       %thread = runtime.thread
// CHECK-NEXT:  %[[V0:.+]] = arith.subi %end, %first
// CHECK:       %[[V1:.+]] = arith.maxsi %[[V0]], %c0
// CHECK:       %[[V2:.+]] = arith.addi %thread, %c1
// CHECK-NEXT:  %[[V3:.+]] = arith.muli %[[V1]], %thread
// CHECK-NEXT:  %threads = runtime.thread_count
// CHECK-NEXT:  %[[V4:.+]] = arith.floordivsi %[[V3]], %threads
// CHECK-NEXT:  %[[V5:.+]] = arith.addi %first, %[[V4]]
// CHECK-NEXT:  %[[V6:.+]] = arith.muli %[[V1]], %[[V2]]
// CHECK-NEXT:  %[[V7:.+]] = arith.floordivsi %[[V6]], %threads
// CHECK-NEXT:  %[[V8:.+]] = arith.addi %first, %[[V7]]
// CHECK-NEXT:  %[[V9:.+]] = arith.constant 0.000000e+00
// CHECK-NEXT:  %[[V10:.+]] = scf.for %i = %[[V5]] to %[[V8]] step %c1 iter_args(%[[V11:.+]] = %[[V9]]) -> (f64)
// CHECK-NEXT:  %[[V12:.+]] = arith.addf %[[V11]], %term
// CHECK-NEXT:  scf.yield %[[V12]]
// CHECK:       %sum = runtime.team_sum %[[V10]]
func.func @f(%first: index, %end: index, %term: f64) {
  %sum = parallel.for (%i) from (%first) to (%end) -> f64 {
    parallel.yield %term
  }
  func.return
}

// -----

// Thread 0 works, and the others wait.
// CHECK-LABEL: builtin.module
// CHECK:       %thread = runtime.thread
// CHECK:       %[[V0:.+]] = arith.cmpi eq, %thread, %c0
// CHECK-NEXT:  scf.if %[[V0]]
// CHECK-NEXT:  memref.store %v, %a[%n]
// CHECK:       runtime.barrier
func.func @f(%a: memref<64xf64>, %n: index, %v: f64) {
  parallel.single {
    memref.store %v, %a[%n] : memref<64xf64>
    parallel.yield
  }
  func.return
}

// -----

// Each tile waits for the one above it, and then posts its own number.
// CHECK-LABEL: builtin.module
// CHECK:       %thread = runtime.thread
// CHECK-NEXT:  %threads = runtime.thread_count
// CHECK:       %[[V0:.+]] = arith.subi %threads, %c1
// CHECK-NEXT:  %[[V1:.+]] = arith.addi %thread, %[[V0]]
// CHECK-NEXT:  %[[V2:.+]] = arith.floordivsi %[[V1]], %threads
// CHECK-NEXT:  %[[V3:.+]] = arith.muli %[[V2]], %threads
// CHECK-NEXT:  %[[V4:.+]] = arith.subi %[[V1]], %[[V3]]
// CHECK:       runtime.post %c0{{.*}}
// CHECK-NEXT:  runtime.barrier
// CHECK-NEXT:  scf.for %i = %thread to %n step %threads
// CHECK-NEXT:  %[[V5:.+]] = arith.muli %i, %n
// CHECK-NEXT:  scf.for %j = %c0 to %n step %c1
// CHECK-NEXT:  %[[V6:.+]] = arith.addi %[[V5]], %j
// CHECK-NEXT:  %[[V7:.+]] = arith.addi %[[V6]], %c1
// CHECK-NEXT:  %[[V8:.+]] = arith.subi %[[V7]], %n
// CHECK-NEXT:  runtime.wait %[[V4]] for %[[V8]]
// CHECK-NEXT:  memref.store %v, %a[%j]
// CHECK-NEXT:  runtime.post %[[V7]]
// CHECK:       runtime.barrier
func.func @f(%a: memref<64xf64>, %n: index, %v: f64) {
  %c0 = arith.constant 0 : index
  parallel.wavefront (%i, %j) from (%c0, %c0) to (%n, %n) {
    memref.store %v, %a[%j] : memref<64xf64>
    parallel.yield
  }
  func.return
}

// -----

func.func @f(%a: memref<64xf64>, %n: index, %v: f64) {
  parallel.single {
    parallel.yield
  }
  // CHECK: :[[# @LINE + 1]]:3: error: all threads would store here at once; put it in a `parallel.single`
  memref.store %v, %a[%n] : memref<64xf64>
  func.return
}
