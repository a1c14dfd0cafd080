// A damped wave u that a diffusing v drives, and whose values are v's on the walls.
// The second `evolve` goes on from where the first has ended.

continuous.domain @line <lower = [0.0], upper = [1.0], cells = [11]>
continuous.function @u on @line <at = node>
continuous.function @v on @line <at = node>

continuous.initial @u {
  %x = continuous.coordinate x
  %u = math.cos %x : f64
  continuous.yield %u
}
continuous.initial @v {
  %u = continuous.value @u
  %v = arith.mulf %u, %u : f64
  continuous.yield %v
}

continuous.boundary @u <kind = neumann>
continuous.boundary @v <kind = dirichlet> {
  %u = continuous.value @u
  continuous.yield %u
}

continuous.equation @wave on @line {
  %u = continuous.value @u
  %v = continuous.value @v
  %ut = continuous.time_derivative @u
  %utt = continuous.time_derivative @u <degree = 2>
  %uxx = continuous.laplacian %u
  %left = arith.addf %utt, %ut : f64
  %right = arith.addf %uxx, %v : f64
  continuous.equals %left, %right
}
continuous.equation @diffusion on @line {
  %source = continuous.value @u
  %v = continuous.value @v
  %vt = continuous.time_derivative @v
  %vxx = continuous.laplacian %v
  %reaction = arith.mulf %source, %v : f64
  %right = arith.subf %vxx, %reaction : f64
  continuous.equals %vt, %right
}

func.func @main() {
  %dt = arith.constant 3.0e-3 : f64
  %steps = arith.constant 5 : index
  %more = arith.constant 4 : index
  solver.evolve @u in @wave, @v in @diffusion dt %dt steps %steps
  solver.evolve @v in @diffusion dt %dt steps %more
  func.return
}
