// RUN: stencil-opt %s -p continuous-discretise --split-input-file --verify-diagnostics | filecheck %s

// Fourth-order weights, and a closure that is raised to match.
// CHECK-LABEL: builtin.module
// CHECK:       discrete.field @u on @G <slots = 2>
// CHECK-NEXT:  discrete.boundary @u <kind = dirichlet, order = 3>
// CHECK-NEXT:  discrete.equation @law on @G
// CHECK-NEXT:  %[[V0:.+]] = discrete.value @u <later = 1>
// CHECK-NEXT:  %[[V1:.+]] = discrete.value @u
// CHECK-NEXT:  %[[V2:.+]] = arith.subf %[[V0]], %[[V1]]
// CHECK-NEXT:  %[[V3:.+]] = discrete.time_step
// CHECK-NEXT:  %[[V4:.+]] = arith.constant 1.000000e+00
// CHECK-NEXT:  %[[V5:.+]] = arith.divf %[[V4]], %[[V3]]
// CHECK-NEXT:  %[[V6:.+]] = arith.mulf %[[V2]], %[[V5]]
// CHECK-NEXT:  %[[V7:.+]] = discrete.spacing x
// CHECK-NEXT:  %[[V8:.+]] = arith.mulf %[[V7]], %[[V7]]
// CHECK-NEXT:  %[[V9:.+]] = arith.divf %[[V4]], %[[V8]]
// CHECK-NEXT:  %[[V10:.+]] = discrete.stencil %[[V1]] <[-2] = -1/12, [-1] = 4/3, [0] = -5/2, [1] = 4/3, [2] = -1/12>
// CHECK-NEXT:  %[[V11:.+]] = arith.mulf %[[V10]], %[[V9]]
// CHECK-NEXT:  discrete.equals %[[V6]], %[[V11]]
continuous.domain @G <lower = [0.0], upper = [1.0], cells = [8]>
continuous.function @u on @G <at = node>
continuous.boundary @u <kind = dirichlet>
continuous.equation @law on @G {
  %u = continuous.value @u
  %ut = continuous.time_derivative @u
  %uxx = continuous.laplacian %u <order = 4>
  continuous.equals %ut, %uxx
}

// -----

// The flux form steps by half cells. Its coefficient is continued beyond the walls as a constant.
// CHECK-LABEL: builtin.module
// CHECK:       discrete.field @u on @G
// CHECK-NEXT:  discrete.field @k on @G
// CHECK-NEXT:  discrete.boundary @k <kind = extrapolate, order = 0, sides = [x_low, x_high]>
// CHECK-NEXT:  discrete.boundary @u <kind = dirichlet>
// CHECK-NEXT:  discrete.equation @law on @G
// CHECK-NEXT:  %[[V0:.+]] = discrete.value @k
// CHECK-NEXT:  %[[V1:.+]] = discrete.stencil %[[V0]] <[-1/2] = 1/2, [1/2] = 1/2>
// CHECK-NEXT:  %[[V2:.+]] = discrete.value @u
// CHECK-NEXT:  %[[V3:.+]] = discrete.spacing x
// CHECK-NEXT:  %[[V4:.+]] = arith.constant 1.000000e+00
// CHECK-NEXT:  %[[V5:.+]] = arith.divf %[[V4]], %[[V3]]
// CHECK-NEXT:  %[[V6:.+]] = discrete.stencil %[[V2]] <[-1/2] = -1, [1/2] = 1>
// CHECK-NEXT:  %[[V7:.+]] = arith.mulf %[[V6]], %[[V5]]
// CHECK-NEXT:  %[[V8:.+]] = arith.mulf %[[V1]], %[[V7]]
// CHECK-NEXT:  %[[V9:.+]] = discrete.stencil %[[V8]] <[-1/2] = -1, [1/2] = 1>
// CHECK-NEXT:  %[[V10:.+]] = arith.mulf %[[V9]], %[[V5]]
// CHECK-NEXT:  discrete.equals %[[V10]], %[[V2]]
continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.function @k on @G <at = node>
continuous.boundary @u <kind = dirichlet>
continuous.equation @law on @G {
  %u = continuous.value @u
  %k = continuous.value @k
  %ux = continuous.derivative %u <along = [x]>
  %flux = arith.mulf %k, %ux : f64
  %change = continuous.derivative %flux <along = [x]>
  continuous.equals %change, %u
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
// CHECK: :[[# @LINE + 1]]:1: error: @u has no boundary condition on x_high; add `continuous.boundary @u <kind = dirichlet>`
continuous.function @u on @G <at = node>
continuous.boundary @u <kind = mirror, sides = [x_low]>
continuous.equation @law on @G {
  %u = continuous.value @u
  %ut = continuous.time_derivative @u
  %uxx = continuous.laplacian %u
  continuous.equals %ut, %uxx
}
func.func @f(%dt: f64, %n: index) {
  solver.evolve @u in @law dt %dt steps %n
  func.return
}
