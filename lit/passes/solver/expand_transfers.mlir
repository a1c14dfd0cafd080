// RUN: stencil-opt %s -p solver-expand-transfers --split-input-file | filecheck %s

// Nodes: full weighting and linear interpolation.
// CHECK-LABEL: builtin.module
// CHECK:       %[[V0:.+]] = arith.constant 2.500000e-01
// CHECK-NEXT:  %[[V1:.+]] = arith.constant 5.000000e-01
// CHECK-NEXT:  solver.assign @f level %coarse
// CHECK-NEXT:  %[[V2:.+]] = discrete.value @u <offset = [-1], level = finer>
// CHECK-NEXT:  %[[V3:.+]] = discrete.value @u <level = finer>
// CHECK-NEXT:  %[[V4:.+]] = discrete.value @u <offset = [1], level = finer>
// CHECK-NEXT:  %[[V5:.+]] = arith.addf %[[V2]], %[[V4]]
// CHECK-NEXT:  %[[V6:.+]] = arith.mulf %[[V5]], %[[V0]]
// CHECK-NEXT:  %[[V7:.+]] = arith.mulf %[[V3]], %[[V1]]
// CHECK-NEXT:  %[[V8:.+]] = arith.addf %[[V6]], %[[V7]]
// CHECK-NEXT:  discrete.yield %[[V8]]
// CHECK:       %[[V9:.+]] = arith.constant 5.000000e-01
// CHECK-NEXT:  solver.assign @u level %fine
// CHECK-NEXT:  %[[V10:.+]] = discrete.value @u
// CHECK-NEXT:  %[[V11:.+]] = discrete.value @f <level = coarser>
// CHECK-NEXT:  %[[V12:.+]] = discrete.value @f <offset = [1], level = coarser>
// CHECK-NEXT:  %[[V13:.+]] = arith.addf %[[V11]], %[[V12]]
// CHECK-NEXT:  %[[V14:.+]] = arith.mulf %[[V13]], %[[V9]]
// CHECK-NEXT:  %[[V15:.+]] = arith.addf %[[V10]], %[[V14]]
// CHECK-NEXT:  discrete.yield %[[V15]]
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [2], max_level = 1>
discrete.field @u on @G <at = node, levels = [0, 1]>
discrete.field @f on @G <at = node, levels = [0, 1]>
func.func @cycle(%coarse: index, %fine: index) {
  solver.restrict @u to @f level %coarse
  solver.prolongate @f to @u level %fine
  func.return
}

// -----

// Cells: the mean of the children, and piecewise constants.
// CHECK-LABEL: builtin.module
// CHECK:       %[[V0:.+]] = arith.constant 5.000000e-01
// CHECK-NEXT:  solver.assign @f level %coarse
// CHECK-NEXT:  %[[V1:.+]] = discrete.value @u <level = finer>
// CHECK-NEXT:  %[[V2:.+]] = discrete.value @u <offset = [1], level = finer>
// CHECK-NEXT:  %[[V3:.+]] = arith.addf %[[V1]], %[[V2]]
// CHECK-NEXT:  %[[V4:.+]] = arith.mulf %[[V3]], %[[V0]]
// CHECK-NEXT:  discrete.yield %[[V4]]
// CHECK:       solver.assign @u level %fine
// CHECK-NEXT:  %[[V5:.+]] = discrete.value @u
// CHECK-NEXT:  %[[V6:.+]] = discrete.value @f <level = coarser>
// CHECK-NEXT:  %[[V7:.+]] = arith.addf %[[V5]], %[[V6]]
// CHECK-NEXT:  discrete.yield %[[V7]]
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [2], max_level = 1>
discrete.field @u on @G <at = cell, levels = [0, 1]>
discrete.field @f on @G <at = cell, levels = [0, 1]>
func.func @cycle(%coarse: index, %fine: index) {
  solver.restrict @u to @f level %coarse
  solver.prolongate @f to @u level %fine
  func.return
}
