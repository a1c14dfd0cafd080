// RUN: stencil-opt %s -t llvm | filecheck %s
// RUN: stencil-opt %s -t asm | filecheck %s --check-prefix ASM
// RUN: stencil-run %s --threads 3 | filecheck %s --check-prefix OUT

// Names are the user's text, and none of them reaches LLVM.
// CHECK-NOT: odd
// CHECK:     fmul <{{[48]}} x double>
// CHECK-NOT: {{odd|fast|contract|reassoc}}
// CHECK:     define void @stencil_opt_main(ptr
// CHECK:     atomicrmw add ptr {{.*}} acq_rel

// ASM: stencil_opt_main:

// OUT: 100% of "{odd}" is 328350, or 3.3e+05

loop.array @"odd \"name\"" <shapes = [[100]]>

func.func @main() {
  %sum = loop.nest -> f64 {
    loop.statement (%i) in "{ S[i] : 0 <= i < 100 }" {
      %whole = arith.index_cast %i : index to i64
      %real = arith.sitofp %whole : i64 to f64
      %square = arith.mulf %real, %real : f64
      loop.store %square to @"odd \"name\""[%i]
      loop.yield %square
    }
  }
  runtime.print "100% of \"{odd}\" is {}, or {.2}" (%sum, %sum : f64, f64)
  func.return
}
