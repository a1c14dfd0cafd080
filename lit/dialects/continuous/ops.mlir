// RUN: stencil-opt %s | stencil-opt | filecheck %s
// RUN: stencil-opt %s --print-op-generic | stencil-opt | filecheck %s

// CHECK:      continuous.domain @G <lower = [0.0, -1.0], upper = [1.0, 1.0e+20], cells = [1, 2], min_level = 1, max_level = 3>
// CHECK-NEXT: continuous.function @u on @G <at = node>
// CHECK-NEXT: continuous.function @k on @G <at = cell>
// CHECK-NEXT: continuous.boundary @k <kind = mirror>
continuous.domain @G <lower = [0.0, -1.0], upper = [1.0, 1.0e+20], cells = [1, 2], min_level = 1, max_level = 3>
continuous.function @u on @G <at = node>
continuous.function @k on @G <at = cell>
continuous.boundary @k <kind = mirror>

// CHECK-NEXT: continuous.boundary @u <kind = neumann, order = 2, sides = [x_low, y_high]> {
// CHECK-NEXT:   %t = continuous.time
// CHECK-NEXT:   continuous.yield %t
// CHECK-NEXT: }
continuous.boundary @u <kind = neumann, order = 2, sides = [x_low, y_high]> {
  %t = continuous.time
  continuous.yield %t
}

// CHECK-NEXT: continuous.initial @u {
// CHECK-NEXT:   %y = continuous.coordinate y
// CHECK-NEXT:   continuous.yield %y
// CHECK-NEXT: }
continuous.initial @u {
  %y = continuous.coordinate y
  continuous.yield %y
}

// CHECK-NEXT: continuous.equation @wave on @G {
// CHECK-NEXT:   %u = continuous.value @u
// CHECK-NEXT:   %ut = continuous.time_derivative @u
// CHECK-NEXT:   %utt = continuous.time_derivative @u <degree = 2>
// CHECK-NEXT:   %ux = continuous.derivative %u <along = [x]>
// CHECK-NEXT:   %uxy = continuous.derivative %u <order = 1, bias = backward, along = [x, y]>
// CHECK-NEXT:   %second = continuous.laplacian %u
// CHECK-NEXT:   %fourth = continuous.laplacian %u <order = 4>
// CHECK-NEXT:   continuous.equals %utt, %fourth
// CHECK-NEXT: }
continuous.equation @wave on @G {
  %u = continuous.value @u
  %ut = continuous.time_derivative @u
  %utt = continuous.time_derivative @u <degree = 2>
  %ux = continuous.derivative %u <along = [x]>
  %uxy = continuous.derivative %u <order = 1, bias = backward, along = [x, y]>
  %second = continuous.laplacian %u
  %fourth = continuous.laplacian %u <order = 4>
  continuous.equals %utt, %fourth
}
