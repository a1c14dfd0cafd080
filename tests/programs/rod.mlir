// u'' - u = x, with a value at one end and a slope at the other.

continuous.domain @rod <lower = [-0.5], upper = [1.0], cells = [3], min_level = 0, max_level = 2>
continuous.function @u on @rod <at = node>

continuous.boundary @u <kind = dirichlet, order = 1, sides = [x_low]> {
  %x = continuous.coordinate x
  continuous.yield %x
}
continuous.boundary @u <kind = neumann, order = 1, sides = [x_high]> {
  %slope = arith.constant 0.75 : f64
  continuous.yield %slope
}

continuous.equation @law on @rod {
  %u = continuous.value @u
  %x = continuous.coordinate x
  %curvature = continuous.laplacian %u <order = 2>
  %left = arith.subf %curvature, %u : f64
  continuous.equals %left, %x
}

func.func @main() {
  solver.solve @u in @law <stop = <reduction = 1.0e-11>, cycle = <pre = 2, post = 2>>
  func.return
}
