// RUN: stencil-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: :[[# @LINE + 1]]:22: error: a domain has 1 to 3 axes, found 0
continuous.domain @G <lower = [], upper = [], cells = []>

// -----

// CHECK: :[[# @LINE + 1]]:22: error: `lower`, `upper` and `cells` need one entry per axis
continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4, 4]>

// -----

// CHECK: :[[# @LINE + 1]]:22: error: each lower bound must be below its upper bound
continuous.domain @G <lower = [1.0], upper = [0.0], cells = [4]>

// -----

// CHECK: :[[# @LINE + 1]]:22: error: each axis needs at least 1 cell, found 0
continuous.domain @G <lower = [0.0], upper = [1.0], cells = [0]>

// -----

// CHECK: :[[# @LINE + 1]]:22: error: levels must rise from 0 or more to 40 or less, found 1 to 0
continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4], min_level = 1>

// -----

// CHECK: :[[# @LINE + 1]]:22: error: a grid of 5.63e+14 cells is larger than any memory; lower the finest level
continuous.domain @G <lower = [0.0], upper = [1.0], cells = [512], max_level = 40>

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
// CHECK: :[[# @LINE + 1]]:1: error: @G is a `discrete.grid`, which a `continuous.function` cannot be on
continuous.function @u on @G <at = node>

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
// CHECK: :[[# @LINE + 1]]:1: error: no domain or grid is named @H; expected one of: @G
continuous.function @u on @H <at = node>

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
// CHECK: :[[# @LINE + 1]]:24: error: the order of this condition must be 1 to 32, found 0
continuous.boundary @u <kind = dirichlet, order = 0>

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
// CHECK: :[[# @LINE + 1]]:1: error: a 1D domain has no side y_low
continuous.boundary @u <kind = dirichlet, sides = [y_low]>

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
// CHECK: :[[# @LINE + 1]]:1: error: @u has a second condition on x_low; keep one
continuous.boundary @u <kind = dirichlet>
continuous.boundary @u <kind = neumann, sides = [x_low]>

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
// CHECK: :[[# @LINE + 1]]:1: error: a `mirror` boundary takes no value
continuous.boundary @u <kind = mirror> {
  %t = continuous.time
  continuous.yield %t
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.initial @u {
  %v = continuous.time
  continuous.yield %v
}
// CHECK: :[[# @LINE + 1]]:1: error: @u already has an initial value; keep one
continuous.initial @u {
  %v = continuous.time
  continuous.yield %v
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
// CHECK: :[[# @LINE + 1]]:1: error: a pointwise region takes no arguments
continuous.initial @u {
^point(%x: f64):
  continuous.yield %x
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
// CHECK: :[[# @LINE + 1]]:1: error: this region must end in `continuous.equals`
continuous.equation @e on @G {
  %u = continuous.value @u
  continuous.yield %u
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
// CHECK: :[[# @LINE + 1]]:1: error: `discrete.time` cannot stand in this region, which takes `arith`, `math` and pointwise `continuous` ops
continuous.initial @u {
  %v = discrete.time
  continuous.yield %v
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: `continuous.time` has no point to be evaluated at; move it into a pointwise region
  %t = continuous.time
  func.return
}

// -----

continuous.domain @H <lower = [0.0], upper = [2.0], cells = [4]>
continuous.function @f on @H <at = node>
continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.initial @u {
  // CHECK: :[[# @LINE + 1]]:3: error: @f lives on @H, but is used on @G; declare both on one domain
  %v = continuous.value @f
  continuous.yield %v
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.initial @u {
  // CHECK: :[[# @LINE + 1]]:3: error: a 1D domain has no y axis
  %v = continuous.coordinate y
  continuous.yield %v
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.initial @u {
  %u = continuous.value @u
  // CHECK: :[[# @LINE + 1]]:3: error: a 1D domain has no z axis
  %v = continuous.derivative %u <along = [z]>
  continuous.yield %v
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.initial @u {
  %u = continuous.value @u
  // CHECK: :[[# @LINE + 1]]:33: error: `along` needs 1 to 32 axes, such as `[x, x]`; found 0
  %v = continuous.derivative %u <along = []>
  continuous.yield %v
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.initial @u {
  %u = continuous.value @u
  // CHECK: :[[# @LINE + 1]]:32: error: the order of a finite difference must be 1 to 32, found 0
  %v = continuous.laplacian %u <order = 0>
  continuous.yield %v
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.initial @u {
  // CHECK: :[[# @LINE + 1]]:38: error: a time derivative has degree 1 or 2, found 3
  %v = continuous.time_derivative @u <degree = 3>
  continuous.yield %v
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.initial @u {
  // CHECK: :[[# @LINE + 1]]:3: error: a time derivative belongs in an equation
  %v = continuous.time_derivative @u
  continuous.yield %v
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
// CHECK: :[[# @LINE + 1]]:1: error: @u is a `discrete.field`, so this must be a `discrete` op too
continuous.boundary @u <kind = dirichlet>

// -----

continuous.domain @D <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @D
// CHECK: :[[# @LINE + 1]]:1: error: a condition on @u cannot read @u itself
continuous.boundary @u <kind = neumann> {
  %u = continuous.value @u
  continuous.yield %u
}
