// The heat equation u_t = kappa * Laplace(u) on the unit square, with cold walls.
// The exact solution is exp(-2 pi^2 kappa t) sin(pi x) sin(pi y).
//
//   stencil-run examples/heat.mlir --set steps=4000 -o heat.npz

continuous.domain @plate <lower = [0.0, 0.0], upper = [1.0, 1.0], cells = [128, 128]>
continuous.function @u on @plate <at = node>
continuous.boundary @u <kind = dirichlet>

continuous.initial @u {
  %pi = arith.constant 3.141592653589793 : f64
  %x = continuous.coordinate x
  %y = continuous.coordinate y
  %pi_x = arith.mulf %pi, %x : f64
  %pi_y = arith.mulf %pi, %y : f64
  %along_x = math.sin %pi_x : f64
  %along_y = math.sin %pi_y : f64
  %bump = arith.mulf %along_x, %along_y : f64
  continuous.yield %bump
}

continuous.equation @heat on @plate {
  %kappa = runtime.parameter "kappa" = 1.0 : f64
  %u = continuous.value @u
  %rate = continuous.time_derivative @u
  %curvature = continuous.laplacian %u <order = 2>
  %diffusion = arith.mulf %kappa, %curvature : f64
  continuous.equals %rate, %diffusion
}

func.func @main() {
  // Explicit steps are stable while dt <= h^2 / (4 kappa), which is 1.5e-5 here.
  %dt = runtime.parameter "dt" = 1.0e-5 : f64
  %steps = runtime.parameter "steps" = 1000 : index
  solver.evolve @u in @heat dt %dt steps %steps
  runtime.print "Took {} steps of {}." (%steps, %dt : index, f64)
  func.return
}
