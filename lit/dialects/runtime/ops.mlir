// RUN: stencil-opt %s | stencil-opt | filecheck %s
// RUN: stencil-opt %s --print-op-generic | stencil-opt | filecheck %s

// CHECK:      func.func @host() attributes {runtime.view = #runtime.view<offset = 9, shape = [3, 2], strides = [1, 8]>} {
// CHECK-NEXT:   %dt = runtime.parameter "dt" = 5.000000e-01 : f64
// CHECK-NEXT:   %steps = runtime.parameter "steps" = 10 : index
// CHECK-NEXT:   %given = runtime.given "u"
// CHECK-NEXT:   runtime.print "{} steps of {.3}" (%steps, %dt : index, f64)
// CHECK-NEXT:   runtime.fail "missed {}" (%dt : f64)
// CHECK-NEXT:   runtime.abort "stopped"
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
func.func @host() attributes {runtime.view = #runtime.view<offset = 9, shape = [3, 2], strides = [1, 8]>} {
  %dt = runtime.parameter "dt" = 5.000000e-01 : f64
  %steps = runtime.parameter "steps" = 10 : index
  %given = runtime.given "u"
  runtime.print "{} steps of {.3}" (%steps, %dt : index, f64)
  runtime.fail "missed {}" (%dt : f64)
  runtime.abort "stopped"
  func.return
}

// CHECK-NEXT: func.func @team(%term: f64) {
// CHECK-NEXT:   %me = runtime.thread
// CHECK-NEXT:   %count = runtime.thread_count
// CHECK-NEXT:   runtime.barrier
// CHECK-NEXT:   %sum = runtime.team_sum %term
// CHECK-NEXT:   runtime.post %count
// CHECK-NEXT:   runtime.wait %me for %count
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
func.func @team(%term: f64) {
  %me = runtime.thread
  %count = runtime.thread_count
  runtime.barrier
  %sum = runtime.team_sum %term
  runtime.post %count
  runtime.wait %me for %count
  func.return
}
