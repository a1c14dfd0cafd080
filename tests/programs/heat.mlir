// u_t = Laplace(u) + t, with walls that change in time and an outflow that is extrapolated.

continuous.domain @plate <lower = [0.0, 0.0], upper = [2.0, 1.0], cells = [19, 5]>
continuous.function @u on @plate <at = node>

continuous.initial @u {
  %x = continuous.coordinate x
  %y = continuous.coordinate y
  %along_x = math.sin %x : f64
  %along_y = math.exp %y : f64
  %u = arith.mulf %along_x, %along_y : f64
  continuous.yield %u
}

continuous.boundary @u <kind = dirichlet, sides = [x_low]> {
  %t = continuous.time
  %y = continuous.coordinate y
  %value = arith.addf %t, %y : f64
  continuous.yield %value
}
continuous.boundary @u <kind = extrapolate, sides = [x_high]>
continuous.boundary @u <kind = mirror, sides = [y_low]>
continuous.boundary @u <kind = neumann, order = 2, sides = [y_high]> {
  %t = continuous.time
  continuous.yield %t
}

continuous.equation @heat on @plate {
  %u = continuous.value @u
  %t = continuous.time
  %rate = continuous.time_derivative @u <degree = 1>
  %curvature = continuous.laplacian %u <order = 2>
  %change = arith.addf %curvature, %t : f64
  continuous.equals %rate, %change
}

func.func @main() {
  %dt = arith.constant 2.0e-3 : f64
  %steps = runtime.parameter "steps" = 3 : index
  solver.evolve @u in @heat dt %dt steps %steps
  func.return
}
