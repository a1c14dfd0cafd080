// RUN: stencil-opt %s -p solver-build-coarse-solver --split-input-file --verify-diagnostics | filecheck %s

// Conjugate gradients.
// CHECK-LABEL: builtin.module
// CHECK:       discrete.field @u_r on @G <levels = [0, 0], live_out = false>
// CHECK:       discrete.field @u_p on @G <levels = [0, 0], live_out = false>
// CHECK:       discrete.field @u_Ap on @G <levels = [0, 0], live_out = false>
// CHECK:       solver.assign @u_r level %c0
// CHECK:       %{{.+}} = discrete.apply @A(%{{.+}})
// CHECK:       %{{.+}} = solver.sum over @u_r level %c0
// CHECK:       solver.assign @u_p level %c0
// CHECK:       %{{.+}}, %{{.+}} = scf.while (%{{.+}} = %c0{{.*}}, %{{.+}} = %norm)
// CHECK:       solver.assign @u_Ap level %c0
// CHECK:       %{{.+}} = discrete.apply @A(%{{.+}})
// CHECK:       %{{.+}} = solver.sum over @u_p level %c0
// CHECK:       solver.assign @u level %c0
// CHECK:       solver.assign @u_r level %c0
// CHECK:       %{{.+}} = solver.sum over @u_r level %c0
// CHECK:       solver.assign @u_p level %c0
// CHECK:       runtime.print "Maximum number of cgs iterations ( 7 ) was exceeded "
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
func.func @cycle() {
  %c0 = arith.constant 0 : index
  solver.coarse_solve @A * @u = @f scratch @r level %c0 <method = cg, max_iterations = 7> smoother <damping = 0.5>
  func.return
}

// -----

// Ten sweeps between residuals.
// CHECK-LABEL: builtin.module
// CHECK:       solver.assign @u_r level %c0
// CHECK:       %{{.+}} = solver.sum over @u_r level %c0
// CHECK:       %{{.+}}, %{{.+}} = scf.while (%{{.+}} = %c0{{.*}}, %{{.+}} = %norm)
// CHECK:       solver.smooth @A * @u = @f scratch @r level %c0 sweeps 10 <colouring = none, damping = 0.5, jacobi = false>
// CHECK-NEXT:  solver.assign @u_r level %c0
// CHECK:       %{{.+}} = solver.sum over @u_r level %c0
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
func.func @cycle() {
  %c0 = arith.constant 0 : index
  solver.coarse_solve @A * @u = @f scratch @r level %c0 <method = smoother, max_iterations = 7> smoother <damping = 0.5>
  func.return
}

// -----

// Without a Dirichlet side, a singular operator has the residual's mean removed.
// CHECK-LABEL: builtin.module
// CHECK:       discrete.boundary @u_r <kind = mirror>
// CHECK:       solver.assign @u_r level %c0
// CHECK:       %[[V0:.+]] = solver.sum over @u_r level %c0
// CHECK:       %{{.+}} = solver.sum over @u_r level %c0
// CHECK:       %{{.+}} = arith.cmpf ole, %[[V0]], %{{.+}}
// CHECK:       scf.for %{{.+}} = %c0{{.*}} to %c2 step %c1
// CHECK-NEXT:  %{{.+}} = solver.sum over @u_r level %c0
// CHECK:       %{{.+}} = solver.sum over @u_r level %c0
// CHECK:       solver.assign @u_r level %c0
// CHECK:       %{{.+}} = solver.sum over @u_r level %c0
// CHECK:       %{{.+}}, %{{.+}} = scf.while (%{{.+}} = %c0{{.*}}, %{{.+}} = %norm)
// CHECK:       solver.smooth @A * @u = @f scratch @r level %c0 sweeps 10 <colouring = none, damping = 0.5, jacobi = false>
// CHECK-NEXT:  solver.assign @u_r level %c0
// CHECK:       %[[V1:.+]] = solver.sum over @u_r level %c0
// CHECK:       %{{.+}} = solver.sum over @u_r level %c0
// CHECK:       %{{.+}} = arith.cmpf ole, %[[V1]], %{{.+}}
// CHECK:       scf.for %{{.+}} = %c0{{.*}} to %c2 step %c1
// CHECK-NEXT:  %{{.+}} = solver.sum over @u_r level %c0
// CHECK:       %{{.+}} = solver.sum over @u_r level %c0
// CHECK:       solver.assign @u_r level %c0
// CHECK:       %{{.+}} = solver.sum over @u_r level %c0
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.field @r on @G
discrete.boundary @u <kind = mirror>
discrete.operator @A on @G {
  %v = discrete.argument
  %Av = discrete.stencil %v <[-1] = -1, [0] = 2, [1] = -1>
  discrete.yield %Av
}
func.func @cycle() {
  %c0 = arith.constant 0 : index
  solver.coarse_solve @A * @u = @f scratch @r level %c0 <method = smoother, max_iterations = 7> smoother <damping = 0.5>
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
  %Av = discrete.stencil %v <[-1] = -1, [0] = 2, [1] = -1>
  discrete.yield %Av
}
func.func @cycle(%l: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: the level must be a constant from 0 to 0
  solver.coarse_solve @A * @u = @f scratch @r level %l <method = cg, max_iterations = 7> smoother <damping = 0.5>
  func.return
}
