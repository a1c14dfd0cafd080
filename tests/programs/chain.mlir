// Time steps between two solves for the same unknown, and a solve for another that reads it.

continuous.domain @rod <lower = [0.0], upper = [1.0], cells = [3], min_level = 0, max_level = 1>
continuous.function @u on @rod <at = node>
continuous.function @v on @rod <at = node>
continuous.function @w on @rod <at = node>

continuous.boundary @u <kind = dirichlet, sides = [x_low]>
continuous.boundary @u <kind = neumann, sides = [x_high]> {
  %x = continuous.coordinate x
  continuous.yield %x
}
continuous.boundary @v <kind = dirichlet> {
  %u = continuous.value @u
  continuous.yield %u
}
continuous.boundary @w <kind = mirror>

continuous.equation @potential on @rod {
  %u = continuous.value @u
  %w = continuous.value @w
  %uxx = continuous.laplacian %u
  continuous.equals %uxx, %w
}
continuous.equation @growth on @rod {
  %u = continuous.value @u
  %wt = continuous.time_derivative @w
  %ux = continuous.derivative %u <order = 1, bias = backward, along = [x]>
  continuous.equals %wt, %ux
}
continuous.equation @response on @rod {
  %u = continuous.value @u
  %v = continuous.value @v
  %vxx = continuous.laplacian %v
  continuous.equals %u, %vxx
}

func.func @main() {
  %dt = arith.constant 0.25 : f64
  %steps = arith.constant 3 : index
  solver.solve @u in @potential <stop = <reduction = 1.0e-11>>
  solver.evolve @w in @growth dt %dt steps %steps
  solver.solve @u in @potential <stop = <reduction = 1.0e-11>>
  solver.solve @v in @response <stop = <reduction = 1.0e-11>>
  func.return
}
