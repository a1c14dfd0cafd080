// RUN: stencil-opt %s -p loop-lay-out | filecheck %s

// The inner loop runs along y from 1. A storage that is given stays.
// CHECK-LABEL: builtin.module
// CHECK:       loop.array @a <shapes = {{\[}}[16, 16]]> storage <order = [0, 1], align = 8, aligned_index = 1>
// CHECK-NEXT:  loop.array @given <shapes = {{\[}}[16, 16]]> storage <order = [1, 0], align = 2, aligned_index = 0>
// CHECK-NEXT:  loop.array @unused <shapes = {{\[}}[16, 16]]> storage <order = [1, 0], align = 8, aligned_index = 0>
loop.array @a <shapes = [[16, 16]]>
loop.array @given <shapes = [[16, 16]]> storage <order = [1, 0], align = 2>
loop.array @unused <shapes = [[16, 16]]>
func.func @main() {
  loop.nest {
    loop.statement (%x, %y) in "{ S[x, y] : 0 <= x < 16 and 1 <= y < 16 }" {
      %v = loop.load @given[%x, %y]
      loop.store %v to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}
