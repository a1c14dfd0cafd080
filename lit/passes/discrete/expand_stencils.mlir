// RUN: stencil-opt %s -p discrete-expand-stencils --split-input-file --verify-diagnostics | filecheck %s

// Equal weights share a multiplication, and the operator goes.
// CHECK-LABEL: builtin.module
// CHECK-NOT:   discrete.operator
// CHECK:       solver.assign @f level %l
// CHECK-NEXT:  %[[V0:.+]] = discrete.value @u <offset = [-1]>
// CHECK-NEXT:  %[[V1:.+]] = discrete.value @u
// CHECK-NEXT:  %[[V2:.+]] = discrete.value @u <offset = [1]>
// CHECK-NEXT:  %[[V3:.+]] = arith.addf %[[V0]], %[[V2]]
// CHECK-NEXT:  %[[V4:.+]] = arith.constant -1.000000e+00
// CHECK-NEXT:  %[[V5:.+]] = arith.mulf %[[V3]], %[[V4]]
// CHECK-NEXT:  %[[V6:.+]] = arith.constant 2.000000e+00
// CHECK-NEXT:  %[[V7:.+]] = arith.mulf %[[V1]], %[[V6]]
// CHECK-NEXT:  %[[V8:.+]] = arith.addf %[[V5]], %[[V7]]
// CHECK-NEXT:  discrete.yield %[[V8]]
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.operator @A on @G {
  %v = discrete.argument
  %Av = discrete.stencil %v <[-1] = -1, [0] = 2, [1] = -1>
  discrete.yield %Av
}
func.func @sweep(%l: index) {
  solver.assign @f level %l {
    %u = discrete.value @u
    %Au = discrete.apply @A(%u)
    discrete.yield %Au
  }
  func.return
}

// -----

// Nested half steps add up to whole ones, and a coordinate moves with the stencil.
// CHECK-LABEL: builtin.module
// CHECK:       solver.assign @f level %l
// CHECK-NEXT:  %[[V0:.+]] = discrete.coordinate x <by = 0.5>
// CHECK-NEXT:  %[[V1:.+]] = discrete.value @u
// CHECK-NEXT:  %[[V2:.+]] = discrete.value @u <offset = [1]>
// CHECK-NEXT:  %[[V3:.+]] = arith.constant -1.000000e+00
// CHECK-NEXT:  %[[V4:.+]] = arith.mulf %[[V1]], %[[V3]]
// CHECK-NEXT:  %[[V5:.+]] = arith.addf %[[V4]], %[[V2]]
// CHECK-NEXT:  %[[V6:.+]] = arith.mulf %[[V0]], %[[V5]]
// CHECK-NEXT:  discrete.yield %[[V6]]
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
func.func @sweep(%l: index) {
  solver.assign @f level %l {
    %u = discrete.value @u
    %x = discrete.coordinate x
    %slope = discrete.stencil %u <[-1/2] = -1, [1/2] = 1>
    %flux = arith.mulf %x, %slope : f64
    %east = discrete.stencil %flux <[1/2] = 1>
    discrete.yield %east
  }
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
func.func @sweep(%l: index) {
  solver.assign @f level %l {
    // CHECK: :[[# @LINE + 1]]:5: error: a stencil asks for this at [1/2], between points; interpolate it with a stencil such as `<[-1/2] = 1/2, [1/2] = 1/2>`
    %u = discrete.value @u
    %half = discrete.stencil %u <[1/2] = 1>
    discrete.yield %half
  }
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
// CHECK: :[[# @LINE + 1]]:1: error: this operator has a term without its argument; move that to the rhs
discrete.operator @A on @G {
  %v = discrete.argument
  %x = discrete.coordinate x
  %sum = arith.addf %v, %x : f64
  discrete.yield %sum
}
func.func @sweep(%l: index) {
  solver.assign @f level %l {
    %u = discrete.value @u
    %Au = discrete.apply @A(%u)
    discrete.yield %Au
  }
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.operator @A on @G {
  %v = discrete.argument
  // CHECK: :[[# @LINE + 1]]:3: error: this is not linear in the operator's argument, which may only be differentiated, added, and multiplied or divided by known values
  %sine = math.sin %v : f64
  discrete.yield %sine
}
func.func @sweep(%l: index) {
  solver.assign @f level %l {
    %u = discrete.value @u
    %Au = discrete.apply @A(%u)
    discrete.yield %Au
  }
  func.return
}
