// RUN: stencil-opt %s --split-input-file --verify-diagnostics | filecheck %s

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:33: error: a tolerance cannot be negative
  solver.solve @u in @e <stop = <reduction = -1.0>>
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:33: error: a solver needs at least 1 iteration, found 0
  solver.solve @u in @e <stop = <max_iterations = 0>>
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:34: error: the number of sweeps cannot be negative
  solver.solve @u in @e <cycle = <pre = -1>>
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:37: error: the damping must be positive, found 0.0
  solver.solve @u in @e <smoother = <damping = 0.0>>
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:35: error: a restart comes after at least 1 iteration, found 0
  solver.solve @u in @e <coarse = <restart_after = 0>>
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:35: error: a number has 1 to 17 digits, found 18
  solver.solve @u in @e <report = <digits = 18>>
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.equation @e on @G {
  %u = discrete.value @u
  discrete.equals %u, %u
}
func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: @u has no boundary condition on x_low, x_high; add `discrete.boundary @u <kind = dirichlet>`
  solver.solve @u in @e
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @v on @G
discrete.equation @e on @G {
  %u = discrete.value @u
  discrete.equals %u, %u
}
func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: @v does not occur in @e; name a function that does
  solver.solve @v in @e
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G <at = cell>
discrete.equation @e on @G {
  %u = discrete.value @u
  %f = discrete.value @f
  discrete.equals %u, %f
}
func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: @f is on cells but @u is on nodes; put both on nodes
  solver.solve @u in @e
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.equation @e on @G {
  %u = discrete.value @u
  discrete.equals %u, %u
}
func.func @main(%dt: f64, %n: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: each unknown takes exactly one equation
  solver.evolve @u in @e, @u in @e dt %dt steps %n
  func.return
}

// -----

func.func @main(%l: index) {
  // CHECK: :[[# @LINE + 1]]:29: error: a colouring has a period of at least 2, found 1
  solver.assign @u level %l <period = 1> {}
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
func.func @main(%l: index, %v: f64) {
  // CHECK: :[[# @LINE + 1]]:3: error: expected one colour, or one for each of 1 axes; found 2
  solver.assign @u level %l colour(%l, %l) { discrete.yield %v }
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
func.func @main(%l: index, %v: f64) {
  // CHECK: :[[# @LINE + 1]]:3: error: writing 1 step later needs 2 slots, but @u has 1
  solver.assign @u level %l <later = 1> { discrete.yield %v }
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @c on @G <at = cell>
func.func @main(%l: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: @c is on cells but @u is on nodes; put both on nodes
  solver.restrict @c to @u level %l
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.operator @A on @G {
  %v = discrete.argument
  discrete.yield %v
}
func.func @main(%l: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: the unknown, the right side and the scratch field must be three different fields
  solver.smooth @A * @u = @u scratch @u level %l sweeps 1
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @b on @G
discrete.field @r on @G
discrete.operator @A on @G {
  %v = discrete.argument
  discrete.yield %v
}
func.func @main(%l: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: the number of sweeps cannot be negative
  solver.smooth @A * @u = @b scratch @r level %l sweeps -1
  func.return
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
func.func @f(%l: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: @u is a `continuous.function`, not the discrete field needed here
  solver.apply_boundary @u level %l
  func.return
}

// -----

func.func @f(%dt: f64, %n: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: each unknown takes exactly one equation
  "solver.evolve"(%dt, %n) <{unknowns = [], equations = []}> : (f64, index) -> ()
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
func.func @main() {
  %c0 = arith.constant 0 : index
  // CHECK: :[[# @LINE + 1]]:3: error: a sweep knows its step but not `discrete.time`
  solver.assign @u level %c0 step %c0 {
    %t = discrete.time
    discrete.yield %t
  }
  func.return
}

// -----

continuous.domain @D <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @D
continuous.boundary @u <kind = extrapolate>
continuous.equation @e on @D {
  %u = continuous.value @u
  continuous.equals %u, %u
}
func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: @u has no boundary condition on x_low, x_high
  solver.solve @u in @e
  func.return
}
