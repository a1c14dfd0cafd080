// RUN: stencil-opt %s | stencil-opt | filecheck %s
// RUN: stencil-opt %s --print-op-generic | stencil-opt | filecheck %s

// CHECK:      loop.array @a <shapes = [[8]]>
// CHECK-NEXT: loop.array @u <shapes = [[3, 3], [5, 5]], first_level = 1, ghosts = [1, 0], slots = 2, live_out = false> storage <order = [1, 0], align = 8, aligned_index = 1>
loop.array @a <shapes = [[8]]>
loop.array @u <shapes = [[3, 3], [5, 5]], first_level = 1, ghosts = [1, 0], slots = 2, live_out = false> storage <order = [1, 0], align = 8, aligned_index = 1>

// CHECK-NEXT: func.func @indices(%v: f64) {
// CHECK-NEXT:   loop.nest {
// CHECK-NEXT:     loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
// CHECK-NEXT:       %half = loop.load @a[(%i + 1) floordiv 2]
// CHECK-NEXT:       %up = loop.load @a[%i ceildiv 2]
// CHECK-NEXT:       %odd = loop.load @a[%i mod 2]
// CHECK-NEXT:       %back = loop.load @a[-1 * %i + 7]
// CHECK-NEXT:       loop.store %v to @a[2 * %i + 1]
// CHECK-NEXT:       loop.yield
// CHECK-NEXT:     }
// CHECK-NEXT:     loop.statement () in "{ T[] }" {
// CHECK-NEXT:       loop.store %v to @a[0]
// CHECK-NEXT:       loop.yield
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
func.func @indices(%v: f64) {
  loop.nest {
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      %half = loop.load @a[(%i + 1) floordiv 2]
      %up = loop.load @a[%i ceildiv 2]
      %odd = loop.load @a[%i mod 2]
      %back = loop.load @a[-1 * %i + 7]
      loop.store %v to @a[2 * %i + 1]
      loop.yield
    }
    loop.statement () in "{ T[] }" {
      loop.store %v to @a[0]
      loop.yield
    }
  }
  func.return
}

// CHECK-NEXT: func.func @scheduled(%l: index) {
// CHECK-NEXT:   %n = loop.table %l in [1, 2, 4]
// CHECK-NEXT:   %sum, %again = loop.nest (l = %l, n = %n) fixed schedule <map = "{ S[y, x] -> [y, x] }", marks = [parallel, vector]> -> f64, f64 {
// CHECK-NEXT:     loop.statement (%y, %x) in "{ S[y, x] : 0 < x < n and 0 < y < n }" {
// CHECK-NEXT:       %west = loop.load @u[%l, 0, %x - 1, %y]
// CHECK-NEXT:       loop.yield %west, %west
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
func.func @scheduled(%l: index) {
  %n = loop.table %l in [1, 2, 4]
  %sum, %again = loop.nest (l = %l, n = %n) fixed schedule <map = "{ S[y, x] -> [y, x] }", marks = [parallel, vector]> -> f64, f64 {
    loop.statement (%y, %x) in "{ S[y, x] : 0 < x < n and 0 < y < n }" {
      %west = loop.load @u[%l, 0, %x - 1, %y]
      loop.yield %west, %west
    }
  }
  func.return
}
