// RUN: stencil-opt %s -p builtin-clean-up | filecheck %s

// Equal ops merge and unused ones go. What has an effect stays.
// CHECK-LABEL: builtin.module
// CHECK:       %first = arith.mulf %a, %a
// CHECK-NEXT:  runtime.print "{} {}" (%first, %first : f64, f64)
func.func @f(%a: f64) {
  %first = arith.mulf %a, %a : f64
  %second = arith.mulf %a, %a : f64
  %unused = math.sin %a : f64
  %also_unused = math.cos %unused : f64
  runtime.print "{} {}" (%first, %second : f64, f64)
  func.return
}
