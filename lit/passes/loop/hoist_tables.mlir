// RUN: stencil-opt %s -p loop-hoist-tables --split-input-file | filecheck %s

// The largest costly factor of x alone goes into a table.
// CHECK-LABEL: builtin.module
// CHECK:       loop.array @a <shapes = {{\[}}[16, 16]]>
// CHECK-NEXT:  loop.array @table <shapes = {{\[}}[16]], live_out = false>
// CHECK:       loop.nest
// CHECK-NEXT:  loop.statement (%x) in "{ Table[x] : 0 <= x <= 15 }"
// CHECK-NEXT:  %[[V0:.+]] = arith.index_cast %x : index to i64
// CHECK-NEXT:  %[[V1:.+]] = arith.sitofp %[[V0]] : i64 to f64
// CHECK-NEXT:  %[[V2:.+]] = math.sin %[[V1]]
// CHECK-NEXT:  %[[V3:.+]] = arith.mulf %[[V2]], %[[V2]]
// CHECK-NEXT:  loop.store %[[V3]] to @table[%x]
// CHECK:       loop.nest
// CHECK-NEXT:  loop.statement (%y, %x_1) in "{ S[y, x] : 0 <= y < 16 and 0 <= x < 16 }"
// CHECK-NEXT:  %square = loop.load @table[%x_1]
// CHECK-NEXT:  %old = loop.load @a[%x_1, %y]
// CHECK-NEXT:  %new = arith.mulf %old, %square
// CHECK-NEXT:  loop.store %new to @a[%x_1, %y]
loop.array @a <shapes = [[16, 16]]>
func.func @main() {
  loop.nest {
    loop.statement (%y, %x) in "{ S[y, x] : 0 <= y < 16 and 0 <= x < 16 }" {
      %whole = arith.index_cast %x : index to i64
      %real = arith.sitofp %whole : i64 to f64
      %sine = math.sin %real : f64
      %square = arith.mulf %sine, %sine : f64
      %old = loop.load @a[%x, %y]
      %new = arith.mulf %old, %square : f64
      loop.store %new to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

// Cheap arithmetic stays, and so does a function of a loaded value.
// CHECK-LABEL: builtin.module
// CHECK-NOT:   @table
// CHECK:       loop.statement (%y, %x) in "{ S[y, x] : 0 <= y < 16 and 0 <= x < 16 }"
// CHECK:       %new = math.sin %phase
// CHECK-NEXT:  loop.store %new to @a[%x, %y]
loop.array @a <shapes = [[16, 16]]>
func.func @main() {
  loop.nest {
    loop.statement (%y, %x) in "{ S[y, x] : 0 <= y < 16 and 0 <= x < 16 }" {
      %whole = arith.index_cast %x : index to i64
      %real = arith.sitofp %whole : i64 to f64
      %old = loop.load @a[%x, %y]
      %phase = arith.addf %old, %real : f64
      %new = math.sin %phase : f64
      loop.store %new to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}
