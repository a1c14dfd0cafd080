// RUN: stencil-opt %s -p solver-to-loop --split-input-file --verify-diagnostics | filecheck %s

// Cells need a ghost for their neighbour, which the walls fill.
// CHECK-LABEL: builtin.module
// CHECK:       loop.array @u <shapes = {{\[}}[4]], ghosts = [1]>
// CHECK:       %[[V0:.+]] = arith.constant -1.000000e+00
// CHECK-NEXT:  loop.nest
// CHECK-NEXT:  loop.statement () in "{ x_low[] }"
// CHECK-NEXT:  %[[V1:.+]] = loop.load @u[0]
// CHECK-NEXT:  %[[V2:.+]] = arith.mulf %[[V1]], %[[V0]]
// CHECK-NEXT:  loop.store %[[V2]] to @u[-1]
// CHECK:       loop.nest
// CHECK-NEXT:  loop.statement (%x) in "{ S[x] : 0 <= x <= 3 }"
// CHECK-NEXT:  %[[V3:.+]] = loop.load @u[%x - 1]
// CHECK-NEXT:  loop.store %[[V3]] to @u[%x]
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G <at = cell>
discrete.boundary @u <kind = dirichlet, sides = [x_low]>
func.func @main() {
  %c0 = arith.constant 0 : index
  solver.apply_boundary @u level %c0
  solver.assign @u level %c0 {
    %west = discrete.value @u <offset = [-1]>
    discrete.yield %west
  }
  func.return
}

// -----

// A level that is not a constant looks its size up, and a colour is a constraint.
// CHECK-LABEL: builtin.module
// CHECK:       loop.array @u <shapes = {{\[}}[3], [5], [9]], first_level = 0>
// CHECK:       %nx = loop.table %l in [2, 4, 8]
// CHECK-NEXT:  loop.nest (nx = %nx, c = %colour, l = %l)
// CHECK-NEXT:  loop.statement (%x) in "{ S[x] : 1 <= x <= nx - 1 and (x - (c)) mod 2 = 0 }"
// CHECK-NEXT:  %[[V0:.+]] = loop.load @u[%l, %x - 1]
// CHECK-NEXT:  loop.store %[[V0]] to @u[%l, %x]
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [2], max_level = 2>
discrete.field @u on @G <levels = [0, 2]>
func.func @sweep(%l: index, %colour: index) {
  solver.assign @u level %l colour(%colour) {
    %west = discrete.value @u <offset = [-1]>
    discrete.yield %west
  }
  func.return
}

// -----

// Walls that the interior has no part in need no refreshing.
// CHECK-LABEL: builtin.module
// CHECK:       loop.array @u <shapes = {{\[}}[5]]>
// CHECK:       %[[V0:.+]] = arith.constant 0.000000e+00
// CHECK-NEXT:  loop.nest
// CHECK-NEXT:  loop.statement () in "{ x_low[] }"
// CHECK-NEXT:  loop.store %[[V0]] to @u[0]
// CHECK:       loop.statement () in "{ x_high[] }"
// CHECK-NEXT:  loop.store %[[V0]] to @u[4]
// CHECK-NOT:   loop.nest
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.boundary @u <kind = dirichlet>
func.func @main() {
  %c0 = arith.constant 0 : index
  solver.apply_boundary @u level %c0
  solver.apply_boundary @u level %c0 <interior_only = true>
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
func.func @sweep(%l: index) {
  solver.assign @u level %l {
    // CHECK: :[[# @LINE + 1]]:5: error: @u has one level, so name it by a constant
    %west = discrete.value @u <offset = [-1]>
    discrete.yield %west
  }
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
func.func @main() {
  %c0 = arith.constant 0 : index
  solver.assign @u level %c0 {
    // CHECK: :[[# @LINE + 1]]:5: error: @u is used on level -1, but exists on levels 0 to 0; widen its `levels`
    %below = discrete.value @u <level = coarser>
    discrete.yield %below
  }
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [2]>
discrete.field @u on @G
// CHECK: :[[# @LINE + 1]]:1: error: the boundary values of `u` need more than the 2 cells that the grid has along x; refine the grid or lower the order
discrete.boundary @u <kind = neumann, order = 3>
func.func @main() {
  %c0 = arith.constant 0 : index
  solver.apply_boundary @u level %c0
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.boundary @u <kind = dirichlet> {
  // CHECK: :[[# @LINE + 1]]:3: error: a boundary value can read another field only on the wall itself, without derivatives, and with the same placement
  %east = discrete.value @f <offset = [1]>
  discrete.yield %east
}
func.func @main() {
  %c0 = arith.constant 0 : index
  solver.apply_boundary @u level %c0
  func.return
}

// -----

discrete.grid @G <lower = [0.0, 0.0], upper = [1.0, 1.0], cells = [16777216, 16777216]>
// CHECK: :[[# @LINE + 1]]:1: error: this array is larger than any memory; make its shape smaller
discrete.field @u on @G <slots = 32>
