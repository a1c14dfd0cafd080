// RUN: stencil-run %s | filecheck %s

func.func private @divide(%a: index, %b: index) -> (index, index, index) {
  %down = arith.floordivsi %a, %b : index
  %toward_zero = arith.divsi %a, %b : index
  %rest = arith.remsi %a, %b : index
  func.return %down, %toward_zero, %rest : index, index, index
}

func.func @main() {
  %minus_seven = arith.constant -7 : index
  %three = arith.constant 3 : index
  %four = arith.constant 4 : index
  %0:3 = func.call @divide(%minus_seven, %three) : (index, index) -> (index, index, index)
  %shifted = arith.floordivsi %minus_seven, %four : index
  // CHECK: -3 -2 -1 -2
  runtime.print "{} {} {} {}" (%0#0, %0#1, %0#2, %shifted : index, index, index, index)

  // A product and a sum round twice, and only an fma once.
  %a = runtime.parameter "a" = 1.0000000009313226 : f64
  %b = runtime.parameter "b" = 0.9999999990686774 : f64
  %c = runtime.parameter "c" = -1.0 : f64
  %product = arith.mulf %a, %b : f64
  %twice = arith.addf %product, %c : f64
  %once = math.fma %a, %b, %c : f64
  %angle = math.atan2 %c, %c : f64
  // CHECK-NEXT: 0 -8.67362e-19 -2.35619
  runtime.print "{} {} {}" (%twice, %once, %angle : f64, f64, f64)
  func.return
}
