// RUN: stencil-opt %s | stencil-opt | filecheck %s
// RUN: stencil-opt %s --print-op-generic | stencil-opt | filecheck %s

// CHECK:      discrete.grid @G <lower = [0.0, 0.0], upper = [1.0, 2.5], cells = [1, 2], min_level = 0, max_level = 3>
// CHECK-NEXT: discrete.field @u on @G
// CHECK-NEXT: discrete.field @e on @G <at = cell, levels = [0, 3], slots = 2, live_out = false>
// CHECK-NEXT: discrete.boundary @e <kind = extrapolate, order = 0>
discrete.grid @G <lower = [0.0, 0.0], upper = [1.0, 2.5], cells = [1, 2], min_level = 0, max_level = 3>
discrete.field @u on @G
discrete.field @e on @G <at = cell, levels = [0, 3], slots = 2, live_out = false>
discrete.boundary @e <kind = extrapolate, order = 0>

// CHECK-NEXT: discrete.boundary @u <kind = dirichlet, sides = [y_low]> {
// CHECK-NEXT:   %t = discrete.time
// CHECK-NEXT:   discrete.yield %t
// CHECK-NEXT: }
discrete.boundary @u <kind = dirichlet, sides = [y_low]> {
  %t = discrete.time
  discrete.yield %t
}

// CHECK-NEXT: discrete.initial @u {
// CHECK-NEXT:   %x = discrete.coordinate x
// CHECK-NEXT:   %y = discrete.coordinate y <by = -0.5>
// CHECK-NEXT:   discrete.yield %y
// CHECK-NEXT: }
discrete.initial @u {
  %x = discrete.coordinate x
  %y = discrete.coordinate y <by = -0.5>
  discrete.yield %y
}

// CHECK-NEXT: discrete.operator @A on @G {
// CHECK-NEXT:   %v = discrete.argument
// CHECK-NEXT:   %slope = discrete.stencil %v <[-1/2, 0] = -1, [1/2, 0] = 1>
// CHECK-NEXT:   %Av = discrete.stencil %slope <[-1/2, 0] = -1/12, [1/2, 0] = 1/12>
// CHECK-NEXT:   discrete.yield %Av
// CHECK-NEXT: }
discrete.operator @A on @G {
  %v = discrete.argument
  %slope = discrete.stencil %v <[-1/2, 0] = -1, [1/2, 0] = 1>
  %Av = discrete.stencil %slope <[-1/2, 0] = -1/12, [1/2, 0] = 1/12>
  discrete.yield %Av
}

// CHECK-NEXT: discrete.equation @law on @G {
// CHECK-NEXT:   %h = discrete.spacing x
// CHECK-NEXT:   %dt = discrete.time_step
// CHECK-NEXT:   %u = discrete.value @u
// CHECK-NEXT:   %e = discrete.value @e <offset = [-1, 0], later = 1, level = coarser>
// CHECK-NEXT:   %Au = discrete.apply @A(%u)
// CHECK-NEXT:   discrete.equals %Au, %e
// CHECK-NEXT: }
discrete.equation @law on @G {
  %h = discrete.spacing x
  %dt = discrete.time_step
  %u = discrete.value @u
  %e = discrete.value @e <offset = [-1, 0], later = 1, level = coarser>
  %Au = discrete.apply @A(%u)
  discrete.equals %Au, %e
}
