// RUN: stencil-opt %s -p loop-inline-temporaries --split-input-file | filecheck %s

// The temporary and its nest go.
// CHECK-LABEL: builtin.module
// CHECK-NOT:   loop.array @t
// CHECK:       loop.nest fixed
// CHECK-NEXT:  loop.statement (%j) in "{ T[j] : 0 <= j < 8 }"
// CHECK-NEXT:  %[[V0:.+]] = loop.load @a[2 * %j + 1]
// CHECK-NEXT:  %t = arith.mulf %[[V0]], %[[V0]]
// CHECK-NEXT:  loop.store %t to @b[%j]
loop.array @a <shapes = [[16]]>
loop.array @b <shapes = [[16]]>
loop.array @t <shapes = [[16]], live_out = false>
func.func @main() {
  loop.nest fixed {
    loop.statement (%i) in "{ S[i] : 0 <= i < 16 }" {
      %a = loop.load @a[%i]
      %t = arith.mulf %a, %a : f64
      loop.store %t to @t[%i]
      loop.yield
    }
  }
  loop.nest fixed {
    loop.statement (%j) in "{ T[j] : 0 <= j < 8 }" {
      %t = loop.load @t[2 * %j + 1]
      loop.store %t to @b[%j]
      loop.yield
    }
  }
  func.return
}

// -----

// The caller wants @t.
// CHECK-LABEL: builtin.module
// CHECK:       loop.array @t <shapes = {{\[}}[16]]>
// CHECK:       loop.store %t to @t[%i]
// CHECK:       %t_1 = loop.load @t[2 * %j + 1]
loop.array @a <shapes = [[16]]>
loop.array @b <shapes = [[16]]>
loop.array @t <shapes = [[16]]>
func.func @main() {
  loop.nest fixed {
    loop.statement (%i) in "{ S[i] : 0 <= i < 16 }" {
      %a = loop.load @a[%i]
      %t = arith.mulf %a, %a : f64
      loop.store %t to @t[%i]
      loop.yield
    }
  }
  loop.nest fixed {
    loop.statement (%j) in "{ T[j] : 0 <= j < 8 }" {
      %t = loop.load @t[2 * %j + 1]
      loop.store %t to @b[%j]
      loop.yield
    }
  }
  func.return
}

// -----

// The reader overwrites what @t is computed from.
// CHECK-LABEL: builtin.module
// CHECK:       loop.array @t <shapes = {{\[}}[16]], live_out = false>
// CHECK:       loop.store %t to @t[%i]
// CHECK:       %t_1 = loop.load @t[2 * %j + 1]
loop.array @a <shapes = [[16]]>
loop.array @b <shapes = [[16]]>
loop.array @t <shapes = [[16]], live_out = false>
func.func @main() {
  loop.nest fixed {
    loop.statement (%i) in "{ S[i] : 0 <= i < 16 }" {
      %a = loop.load @a[%i]
      %t = arith.mulf %a, %a : f64
      loop.store %t to @t[%i]
      loop.yield
    }
  }
  loop.nest fixed {
    loop.statement (%j) in "{ T[j] : 0 <= j < 8 }" {
      %t = loop.load @t[2 * %j + 1]
      loop.store %t to @a[%j]
      loop.yield
    }
  }
  func.return
}

// -----

// The reader sees an element that the first nest does not write.
// CHECK-LABEL: builtin.module
// CHECK:       loop.array @t <shapes = {{\[}}[16]], live_out = false>
// CHECK:       loop.store %t to @t[%i]
// CHECK:       %t_1 = loop.load @t[2 * %j + 1]
loop.array @a <shapes = [[16]]>
loop.array @b <shapes = [[16]]>
loop.array @t <shapes = [[16]], live_out = false>
func.func @main() {
  loop.nest fixed {
    loop.statement (%i) in "{ S[i] : 0 <= i < 15 }" {
      %a = loop.load @a[%i]
      %t = arith.mulf %a, %a : f64
      loop.store %t to @t[%i]
      loop.yield
    }
  }
  loop.nest fixed {
    loop.statement (%j) in "{ T[j] : 0 <= j < 8 }" {
      %t = loop.load @t[2 * %j + 1]
      loop.store %t to @b[%j]
      loop.yield
    }
  }
  func.return
}
