// (k u_x)_x + u_yy + u_xy / 4 = g, with another condition on each side. Two of them read g.
// The coefficient has no condition, so it is extrapolated.

continuous.domain @plate <lower = [0.0, 0.5], upper = [1.0, 2.0], cells = [2, 3], min_level = 0, max_level = 1>
continuous.function @u on @plate <at = node>
continuous.function @g on @plate <at = node>
continuous.function @k on @plate <at = node>

continuous.initial @g {
  %x = continuous.coordinate x
  %y = continuous.coordinate y
  %wave = math.sin %y : f64
  %g = arith.addf %x, %wave : f64
  continuous.yield %g
}
continuous.initial @k {
  %g = continuous.value @g
  %k = math.sqrt %g : f64
  continuous.yield %k
}

continuous.boundary @u <kind = dirichlet, order = 1, sides = [x_low]> {
  %y = continuous.coordinate y
  continuous.yield %y
}
continuous.boundary @u <kind = neumann, order = 1, sides = [x_high]> {
  %g = continuous.value @g
  continuous.yield %g
}
continuous.boundary @u <kind = mirror, sides = [y_low]>
continuous.boundary @u <kind = dirichlet, order = 1, sides = [y_high]> {
  %g = continuous.value @g
  %x = continuous.coordinate x
  %value = arith.mulf %g, %x : f64
  continuous.yield %value
}

continuous.equation @law on @plate {
  %u = continuous.value @u
  %k = continuous.value @k
  %g = continuous.value @g
  %ux = continuous.derivative %u <along = [x]>
  %flux = arith.mulf %k, %ux : f64
  %across = continuous.derivative %flux <along = [x]>
  %uyy = continuous.derivative %u <along = [y, y]>
  %uxy = continuous.derivative %u <along = [x, y]>
  %quarter = arith.constant 0.25 : f64
  %shear = arith.mulf %quarter, %uxy : f64
  %pure = arith.addf %across, %uyy : f64
  %left = arith.addf %pure, %shear : f64
  continuous.equals %left, %g
}

func.func @main() {
  solver.solve @u in @law <stop = <reduction = 1.0e-11>, coarse = <method = bicgstab>>
  func.return
}
