// RUN: stencil-opt %s -p solver-expand-smoothers --split-input-file --verify-diagnostics | filecheck %s

// Gauss-Seidel takes the point before it last.
// CHECK-LABEL: builtin.module
// CHECK:       %[[V0:.+]] = arith.constant -1.000000e+00
// CHECK-NEXT:  %[[V1:.+]] = arith.constant 5.000000e-01
// CHECK-NEXT:  %[[V2:.+]] = arith.constant -5.000000e-01
// CHECK-NEXT:  scf.for %{{.+}} = %c0 to %c3 step %c1
// CHECK-NEXT:  solver.assign @u level %l
// CHECK-NEXT:  %[[V3:.+]] = discrete.value @u <offset = [1]>
// CHECK-NEXT:  %[[V4:.+]] = arith.mulf %[[V3]], %[[V0]]
// CHECK-NEXT:  %[[V5:.+]] = discrete.value @f
// CHECK-NEXT:  %[[V6:.+]] = arith.subf %[[V5]], %[[V4]]
// CHECK-NEXT:  %[[V7:.+]] = arith.mulf %[[V6]], %[[V1]]
// CHECK-NEXT:  %[[V8:.+]] = discrete.value @u <offset = [-1]>
// CHECK-NEXT:  %[[V9:.+]] = arith.mulf %[[V8]], %[[V2]]
// CHECK-NEXT:  %[[V10:.+]] = arith.subf %[[V7]], %[[V9]]
// CHECK-NEXT:  discrete.yield %[[V10]]
// CHECK:       solver.apply_boundary @u level %l <interior_only = true>
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.field @r on @G
discrete.boundary @u <kind = dirichlet>
discrete.operator @A on @G {
  %v = discrete.argument
  %Av = discrete.stencil %v <[-1] = -1, [0] = 2, [1] = -1>
  discrete.yield %Av
}
func.func @cycle(%l: index) {
  solver.smooth @A * @u = @f scratch @r level %l sweeps 3 <colouring = none>
  func.return
}

// -----

// Jacobi goes through the scratch field, here one colour at a time.
// CHECK-LABEL: builtin.module
// CHECK:       %[[V0:.+]] = arith.constant 2.500000e-01
// CHECK-NEXT:  scf.for %{{.+}} = %c0 to %c3 step %c1
// CHECK-NEXT:  scf.for %colour = %c0 to %c2 step %c1
// CHECK-NEXT:  solver.assign @r over @u level %l colour(%colour)
// CHECK-NEXT:  %[[V1:.+]] = discrete.value @f
// CHECK-NEXT:  %[[V2:.+]] = discrete.value @u
// CHECK-NEXT:  %[[V3:.+]] = discrete.apply @A(%[[V2]])
// CHECK-NEXT:  %[[V4:.+]] = arith.subf %[[V1]], %[[V3]]
// CHECK-NEXT:  discrete.yield %[[V4]]
// CHECK:       solver.assign @u level %l colour(%colour)
// CHECK-NEXT:  %[[V5:.+]] = discrete.value @u
// CHECK-NEXT:  %[[V6:.+]] = discrete.value @r
// CHECK-NEXT:  %[[V7:.+]] = arith.mulf %[[V6]], %[[V0]]
// CHECK-NEXT:  %[[V8:.+]] = arith.addf %[[V5]], %[[V7]]
// CHECK-NEXT:  discrete.yield %[[V8]]
// CHECK:       solver.apply_boundary @u level %l <interior_only = true>
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.field @r on @G
discrete.boundary @u <kind = dirichlet>
discrete.operator @A on @G {
  %v = discrete.argument
  %Av = discrete.stencil %v <[-1] = -1, [0] = 2, [1] = -1>
  discrete.yield %Av
}
func.func @cycle(%l: index) {
  solver.smooth @A * @u = @f scratch @r level %l sweeps 3 <colouring = red_black, damping = 0.5, jacobi = true>
  func.return
}

// -----

// No sweeps leave nothing.
// CHECK-LABEL: builtin.module
// CHECK:       func.func @cycle(%l: index)
// CHECK-NEXT:  func.return
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.field @r on @G
discrete.boundary @u <kind = dirichlet>
discrete.operator @A on @G {
  %v = discrete.argument
  %Av = discrete.stencil %v <[-1] = -1, [0] = 2, [1] = -1>
  discrete.yield %Av
}
func.func @cycle(%l: index) {
  solver.smooth @A * @u = @f scratch @r level %l sweeps 0 <colouring = none>
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.field @r on @G
discrete.boundary @u <kind = dirichlet>
discrete.operator @A on @G {
  %v = discrete.argument
  %Av = discrete.stencil %v <[1] = 1>
  discrete.yield %Av
}
func.func @cycle(%l: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: @A has no weight at offset 0 to divide by
  solver.smooth @A * @u = @f scratch @r level %l sweeps 3 <colouring = none>
  func.return
}
