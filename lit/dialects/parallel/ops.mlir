// RUN: stencil-opt %s | stencil-opt | filecheck %s
// RUN: stencil-opt %s --print-op-generic | stencil-opt | filecheck %s

// CHECK:      func.func @shared(%first: index, %end: index, %term: f64) {
// CHECK-NEXT:   parallel.single {
// CHECK-NEXT:     parallel.yield
// CHECK-NEXT:   }
// CHECK-NEXT:   %sum = parallel.for (%y) from (%first) to (%end) -> f64 {
// CHECK-NEXT:     parallel.yield %term
// CHECK-NEXT:   }
// CHECK-NEXT:   %one, %other = parallel.wavefront (%i, %j) from (%first, %first) to (%end, %end) -> f64, f64 {
// CHECK-NEXT:     parallel.yield %term, %sum
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
func.func @shared(%first: index, %end: index, %term: f64) {
  parallel.single {
    parallel.yield
  }
  %sum = parallel.for (%y) from (%first) to (%end) -> f64 {
    parallel.yield %term
  }
  %one, %other = parallel.wavefront (%i, %j) from (%first, %first) to (%end, %end) -> f64, f64 {
    parallel.yield %term, %sum
  }
  func.return
}
