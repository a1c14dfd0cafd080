// RUN: stencil-opt %s -p loop-fix-arithmetic --split-input-file | filecheck %s

// A product fuses with the sum or difference that alone uses it.
// CHECK-LABEL: builtin.module
// CHECK:       loop.nest fixed
// CHECK:       %x = loop.load @a[%i]
// CHECK-NEXT:  %sum = math.fma %x, %w, %x
// CHECK-NEXT:  %[[V0:.+]] = arith.negf %x
// CHECK-NEXT:  %difference = math.fma %sum, %[[V0]], %w
// CHECK-NEXT:  loop.store %difference to @a[%i]
loop.array @a <shapes = [[16]]>
func.func @f(%w: f64) {
  loop.nest {
    loop.statement (%i) in "{ S[i] : 0 <= i < 16 }" {
      %x = loop.load @a[%i]
      %p = arith.mulf %x, %w : f64
      %sum = arith.addf %p, %x : f64
      %q = arith.mulf %sum, %x : f64
      %difference = arith.subf %w, %q : f64
      loop.store %difference to @a[%i]
      loop.yield
    }
  }
  func.return
}

// -----

// A product with two users would round in two ways.
// CHECK-LABEL: builtin.module
// CHECK:       loop.nest fixed
// CHECK:       %x = loop.load @a[%i]
// CHECK-NEXT:  %p = arith.mulf %x, %w
// CHECK-NEXT:  %sum = arith.addf %p, %x
// CHECK-NEXT:  %ratio = arith.divf %sum, %p
// CHECK-NEXT:  loop.store %ratio to @a[%i]
loop.array @a <shapes = [[16]]>
func.func @f(%w: f64) {
  loop.nest {
    loop.statement (%i) in "{ S[i] : 0 <= i < 16 }" {
      %x = loop.load @a[%i]
      %p = arith.mulf %x, %w : f64
      %sum = arith.addf %p, %x : f64
      %ratio = arith.divf %sum, %p : f64
      loop.store %ratio to @a[%i]
      loop.yield
    }
  }
  func.return
}

// -----

// A nest that is fixed stays as it is.
// CHECK-LABEL: builtin.module
// CHECK:       loop.nest fixed
// CHECK:       %x = loop.load @a[%i]
// CHECK-NEXT:  %p = arith.mulf %x, %w
// CHECK-NEXT:  %sum = arith.addf %p, %x
// CHECK-NEXT:  loop.store %sum to @a[%i]
loop.array @a <shapes = [[16]]>
func.func @f(%w: f64) {
  loop.nest fixed {
    loop.statement (%i) in "{ S[i] : 0 <= i < 16 }" {
      %x = loop.load @a[%i]
      %p = arith.mulf %x, %w : f64
      %sum = arith.addf %p, %x : f64
      loop.store %sum to @a[%i]
      loop.yield
    }
  }
  func.return
}
