// RUN: stencil-opt %s | stencil-opt | filecheck %s
// RUN: stencil-opt %s --print-op-generic | stencil-opt | filecheck %s

// CHECK:      discrete.grid @G <lower = [0.0, 0.0], upper = [1.0, 1.0], cells = [1, 1], min_level = 0, max_level = 3>
// CHECK-NEXT: discrete.field @u on @G <levels = [0, 3], slots = 2>
// CHECK-NEXT: discrete.field @b on @G <levels = [0, 3]>
// CHECK-NEXT: discrete.field @r on @G <levels = [0, 3]>
// CHECK-NEXT: discrete.boundary @u <kind = dirichlet>
// CHECK-NEXT: discrete.operator @A on @G {
// CHECK-NEXT:   %v = discrete.argument
// CHECK-NEXT:   discrete.yield %v
// CHECK-NEXT: }
// CHECK-NEXT: discrete.equation @law on @G {
// CHECK-NEXT:   %u = discrete.value @u
// CHECK-NEXT:   %b = discrete.value @b
// CHECK-NEXT:   discrete.equals %u, %b
// CHECK-NEXT: }
discrete.grid @G <lower = [0.0, 0.0], upper = [1.0, 1.0], cells = [1, 1], min_level = 0, max_level = 3>
discrete.field @u on @G <levels = [0, 3], slots = 2>
discrete.field @b on @G <levels = [0, 3]>
discrete.field @r on @G <levels = [0, 3]>
discrete.boundary @u <kind = dirichlet>
discrete.operator @A on @G {
  %v = discrete.argument
  discrete.yield %v
}
discrete.equation @law on @G {
  %u = discrete.value @u
  %b = discrete.value @b
  discrete.equals %u, %b
}

// CHECK-NEXT: func.func @problems(%dt: f64, %n: index) {
// CHECK-NEXT:   solver.solve @u in @law through @law <
// CHECK-NEXT:     stop = <reduction = 1.0e-10, threshold = 0.0, max_iterations = 9>,
// CHECK-NEXT:     cycle = <pre = 2, post = 1>,
// CHECK-NEXT:     smoother = <colouring = red_black, damping = 0.8, jacobi = true>,
// CHECK-NEXT:     coarse = <reduction = 0.001, threshold = 0.0, max_iterations = 512, method = minres>,
// CHECK-NEXT:     report = <style = brief, digits = 3>>
// CHECK-NEXT:   solver.evolve @u in @law, @b in @law dt %dt steps %n
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
func.func @problems(%dt: f64, %n: index) {
  solver.solve @u in @law through @law <
    stop = <reduction = 1.0e-10, threshold = 0.0, max_iterations = 9>,
    cycle = <pre = 2, post = 1>,
    smoother = <colouring = red_black, damping = 0.8, jacobi = true>,
    coarse = <reduction = 0.001, threshold = 0.0, max_iterations = 512, method = minres>,
    report = <style = brief, digits = 3>>
  solver.evolve @u in @law, @b in @law dt %dt steps %n
  func.return
}

// CHECK-NEXT: func.func @cycle(%l: index) {
// CHECK-NEXT:   solver.smooth @A * @u = @b scratch @r level %l sweeps 3 <colouring = none, damping = 1.0, jacobi = false>
// CHECK-NEXT:   solver.restrict @r to @b level %l
// CHECK-NEXT:   solver.coarse_solve @A * @u = @b scratch @r level %l <reduction = 0.1, threshold = 0.0, max_iterations = 8, method = cg, restart_after = 4> smoother <colouring = two_per_axis, damping = 1.0, jacobi = false>
// CHECK-NEXT:   solver.prolongate @u to @u level %l
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
func.func @cycle(%l: index) {
  solver.smooth @A * @u = @b scratch @r level %l sweeps 3 <colouring = none, damping = 1.0, jacobi = false>
  solver.restrict @r to @b level %l
  solver.coarse_solve @A * @u = @b scratch @r level %l <reduction = 0.1, threshold = 0.0, max_iterations = 8, method = cg, restart_after = 4> smoother <colouring = two_per_axis, damping = 1.0, jacobi = false>
  solver.prolongate @u to @u level %l
  func.return
}

// CHECK-NEXT: func.func @sweeps(%l: index, %n: index, %t: f64) {
// CHECK-NEXT:   solver.assign @u level %l {
// CHECK-NEXT:     discrete.yield %t
// CHECK-NEXT:   }
// CHECK-NEXT:   solver.assign @u over @b level %l step %n colour(%n, %l) <points = all, later = 1, period = 3> {
// CHECK-NEXT:     discrete.yield %t
// CHECK-NEXT:   }
// CHECK-NEXT:   %check = solver.assign @u level %l {
// CHECK-NEXT:     discrete.yield %t
// CHECK-NEXT:   } -> f64
// CHECK-NEXT:   %sum = solver.sum over @u level %l step %n {
// CHECK-NEXT:     discrete.yield %t
// CHECK-NEXT:   }
// CHECK-NEXT:   solver.apply_boundary @u level %l
// CHECK-NEXT:   solver.apply_boundary @u level %l step %n time %t <interior_only = true>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
func.func @sweeps(%l: index, %n: index, %t: f64) {
  solver.assign @u level %l {
    discrete.yield %t
  }
  solver.assign @u over @b level %l step %n colour(%n, %l) <points = all, later = 1, period = 3> {
    discrete.yield %t
  }
  %check = solver.assign @u level %l {
    discrete.yield %t
  } -> f64
  %sum = solver.sum over @u level %l step %n {
    discrete.yield %t
  }
  solver.apply_boundary @u level %l
  solver.apply_boundary @u level %l step %n time %t <interior_only = true>
  func.return
}
