// RUN: stencil-opt %s --split-input-file --verify-diagnostics | filecheck %s

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
// CHECK: :[[# @LINE + 1]]:25: error: a field has 1 to 1024 slots, found 0
discrete.field @u on @G <slots = 0>

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
// CHECK: :[[# @LINE + 1]]:1: error: `levels` takes a coarsest and a finest level within 0 to 0
discrete.field @u on @G <levels = [0, 1]>

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.initial @u {
  // CHECK: :[[# @LINE + 1]]:3: error: only a `discrete.operator` has an argument
  %v = discrete.argument
  discrete.yield %v
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.initial @u {
  // CHECK: :[[# @LINE + 1]]:3: error: only an equation has a time step
  %v = discrete.time_step
  discrete.yield %v
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.initial @u {
  // CHECK: :[[# @LINE + 1]]:3: error: reading 1 step later needs 2 slots, but @u has 1
  %v = discrete.value @u <later = 1>
  discrete.yield %v
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.initial @u {
  // CHECK: :[[# @LINE + 1]]:3: error: an offset on a 1D grid has 1 entry
  %v = discrete.value @u <offset = [0, 1]>
  discrete.yield %v
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.initial @u {
  %u = discrete.value @u
  // CHECK: :[[# @LINE + 1]]:3: error: an offset reaches at most 1024 cells
  %v = discrete.stencil %u <[2000] = 1>
  discrete.yield %v
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.initial @u {
  %u = discrete.value @u
  // CHECK: :[[# @LINE + 1]]:35: error: expected a finite number or fraction
  %v = discrete.stencil %u <[0] = 1/0>
  discrete.yield %v
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.grid @H <lower = [0.0], upper = [2.0], cells = [4]>
discrete.operator @A on @H {
  %v = discrete.argument
  discrete.yield %v
}
discrete.initial @u {
  %u = discrete.value @u
  // CHECK: :[[# @LINE + 1]]:3: error: @A lives on @H, but is used on @G; declare both on one domain
  %v = discrete.apply @A(%u)
  discrete.yield %v
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.operator @A on @G {
  %v = discrete.argument
  // CHECK: :[[# @LINE + 1]]:3: error: an operator cannot apply another; write its stencils out
  %w = discrete.apply @A(%v)
  discrete.yield %w
}

// -----

continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
// CHECK: :[[# @LINE + 1]]:1: error: @u is a `continuous.function`, so this must be a `continuous` op too
discrete.initial @u {
  %x = discrete.coordinate x
  discrete.yield %x
}

// -----

func.func @f(%v: f64) {
  // CHECK: :[[# @LINE + 1]]:3: error: `discrete.yield` ends only a pointwise region
  discrete.yield %v
}
