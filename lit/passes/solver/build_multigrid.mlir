// RUN: stencil-opt %s -p solver-build-multigrid --split-input-file --verify-diagnostics | filecheck %s

// The finest level has its own cycle, and the others share a recursive one.
// CHECK-LABEL: builtin.module
// CHECK:       discrete.field @gen_finest_residual_u on @G <levels = [2, 2], live_out = false>
// CHECK-NEXT:  discrete.field @gen_error_u on @G <levels = [0, 1], live_out = false>
// CHECK:       discrete.field @gen_rhs_u on @G <levels = [0, 1], live_out = false>
// CHECK-NEXT:  discrete.field @gen_residual_u on @G <levels = [0, 1], live_out = false>
// CHECK-NEXT:  func.func private @gen_cycle_u(%level: index)
// CHECK:       solver.smooth @gen_operator_law * @gen_error_u = @gen_rhs_u scratch @gen_residual_u level %level sweeps 2
// CHECK-NEXT:  solver.assign @gen_residual_u over @gen_error_u level %level
// CHECK:       solver.restrict @gen_residual_u to @gen_rhs_u level %[[V0:.+]]
// CHECK-NEXT:  solver.assign @gen_error_u level %[[V0]]
// CHECK:       func.call @gen_cycle_u(%[[V0]])
// CHECK-NEXT:  solver.prolongate @gen_error_u to @gen_error_u level %level
// CHECK-NEXT:  solver.smooth @gen_operator_law * @gen_error_u = @gen_rhs_u scratch @gen_residual_u level %level sweeps 1
// CHECK:       solver.coarse_solve @gen_operator_law * @gen_error_u = @gen_rhs_u scratch @gen_residual_u level %c0
// CHECK:       func.func @main()
// CHECK:       %{{.+}} = solver.sum over @u level %c2
// CHECK:       %{{.+}}, %{{.+}} = scf.while (%{{.+}} = %c0, %{{.+}} = %norm)
// CHECK:       solver.smooth @gen_operator_law * @u = @f scratch @gen_finest_residual_u level %c2 sweeps 2
// CHECK-NEXT:  solver.assign @gen_finest_residual_u over @u level %c2
// CHECK:       solver.restrict @gen_finest_residual_u to @gen_rhs_u level %c1
// CHECK-NEXT:  solver.assign @gen_error_u level %c1
// CHECK:       func.call @gen_cycle_u(%c1)
// CHECK-NEXT:  solver.prolongate @gen_error_u to @u level %c2
// CHECK-NEXT:  solver.smooth @gen_operator_law * @u = @f scratch @gen_finest_residual_u level %c2 sweeps 1
// CHECK-NEXT:  %{{.+}} = solver.sum over @u level %c2
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [2], max_level = 2>
discrete.field @u on @G
discrete.field @f on @G
discrete.boundary @u <kind = dirichlet>
discrete.equation @law on @G {
  %u = discrete.value @u
  %f = discrete.value @f
  %Au = discrete.stencil %u <[-1] = -1, [0] = 2, [1] = -1>
  discrete.equals %Au, %f
}
func.func @main() {
  solver.solve @u in @law <cycle = <pre = 2, post = 1>, report = <style = silent>>
  func.return
}

// -----

// A single level has only the coarse solver.
// CHECK-LABEL: builtin.module
// CHECK-NOT:   @gen_cycle
// CHECK:       %{{.+}} = solver.sum over @u level %c0
// CHECK:       %{{.+}}, %{{.+}} = scf.while (%{{.+}} = %c0, %{{.+}} = %norm)
// CHECK:       solver.coarse_solve @gen_operator_law * @u = @f scratch @gen_finest_residual_u level %c0
// CHECK-NEXT:  %{{.+}} = solver.sum over @u level %c0
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.boundary @u <kind = dirichlet>
discrete.equation @law on @G {
  %u = discrete.value @u
  %f = discrete.value @f
  %Au = discrete.stencil %u <[-1] = -1, [0] = 2, [1] = -1>
  discrete.equals %Au, %f
}
func.func @main() {
  solver.solve @u in @law <report = <style = silent>>
  func.return
}

// -----

// Walls that read a field are refreshed first.
// CHECK-LABEL: builtin.module
// CHECK:       solver.apply_boundary @u level %c0
// CHECK-NEXT:  %{{.+}} = solver.sum over @u level %c0
// CHECK:       %{{.+}} = solver.sum over @u level %c0
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.boundary @u <kind = dirichlet> {
  %f = discrete.value @f
  discrete.yield %f
}
discrete.equation @law on @G {
  %u = discrete.value @u
  %f = discrete.value @f
  %Au = discrete.stencil %u <[-1] = -1, [0] = 2, [1] = -1>
  discrete.equals %Au, %f
}
func.func @main() {
  solver.solve @u in @law <report = <style = silent>>
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.boundary @u <kind = dirichlet>
discrete.equation @law on @G {
  %u = discrete.value @u
  // CHECK: :[[# @LINE + 1]]:3: error: this is not linear in `u`, which may only be differentiated, added, and multiplied or divided by known values
  %square = arith.mulf %u, %u : f64
  discrete.equals %square, %u
}
func.func @main() {
  solver.solve @u in @law <report = <style = silent>>
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.boundary @u <kind = dirichlet>
// CHECK: :[[# @LINE + 1]]:1: error: `u` plays no part in this equation
discrete.equation @law on @G {
  %u = discrete.value @u
  %f = discrete.value @f
  discrete.equals %f, %f
}
func.func @main() {
  solver.solve @u in @law <report = <style = silent>>
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.boundary @u <kind = dirichlet>
discrete.equation @law on @G {
  %u = discrete.value @u
  // CHECK: :[[# @LINE + 1]]:3: error: a solve has no time and one level; step in time with `solver.evolve`
  %dt = discrete.time_step
  discrete.equals %u, %dt
}
func.func @main() {
  solver.solve @u in @law <report = <style = silent>>
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.boundary @u <kind = dirichlet>
// CHECK: :[[# @LINE + 1]]:1: error: this equation couples points 2 cells apart, and one condition per wall does not determine it; multigrid takes derivatives up to the second along each axis
discrete.equation @law on @G {
  %u = discrete.value @u
  %f = discrete.value @f
  %Au = discrete.stencil %u <[-2] = 1, [0] = -2, [2] = 1>
  discrete.equals %Au, %f
}
func.func @main() {
  solver.solve @u in @law <report = <style = silent>>
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.boundary @u <kind = dirichlet>
// CHECK: :[[# @LINE + 1]]:1: error: the unknown at a point does not occur in that point's equation, so it cannot be smoothed; add a second derivative, or use one-sided differences
discrete.equation @law on @G {
  %u = discrete.value @u
  %f = discrete.value @f
  %Au = discrete.stencil %u <[-1] = -1, [1] = 1>
  discrete.equals %Au, %f
}
func.func @main() {
  solver.solve @u in @law <report = <style = silent>>
  func.return
}
