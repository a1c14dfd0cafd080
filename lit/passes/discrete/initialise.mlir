// RUN: stencil-opt %s -p discrete-initialise --split-input-file --verify-diagnostics | filecheck %s

// @f comes before @u, which reads it. Zeros need no sweep.
// CHECK-LABEL: builtin.module
// CHECK-NOT:   discrete.initial
// CHECK:       %[[V0:.+]] = runtime.given "f"
// CHECK-NEXT:  %[[V1:.+]] = arith.constant true
// CHECK-NEXT:  %[[V2:.+]] = arith.xori %[[V0]], %[[V1]]
// CHECK-NEXT:  scf.if %[[V2]]
// CHECK-NEXT:  solver.assign @f level %c0 <points = all>
// CHECK-NEXT:  %x = discrete.coordinate x
// CHECK-NEXT:  discrete.yield %x
// CHECK:       %[[V3:.+]] = runtime.given "u"
// CHECK-NEXT:  %[[V4:.+]] = arith.xori %[[V3]], %[[V1]]
// CHECK-NEXT:  scf.if %[[V4]]
// CHECK-NEXT:  solver.assign @u level %c0 <points = all>
// CHECK-NEXT:  %f = discrete.value @f
// CHECK-NEXT:  discrete.yield %f
// CHECK:       solver.apply_boundary @u level %c0
// CHECK-NOT:   solver.assign
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G
discrete.field @f on @G
discrete.field @r on @G
discrete.boundary @u <kind = dirichlet>
discrete.initial @u {
  %f = discrete.value @f
  discrete.yield %f
}
discrete.initial @f {
  %x = discrete.coordinate x
  discrete.yield %x
}
discrete.initial @r {
  %zero = arith.constant 0.0 : f64
  discrete.yield %zero
}
func.func @main() {
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
// CHECK: :[[# @LINE + 1]]:1: error: the starting values of @u and @f depend on themselves; give one outright
discrete.field @u on @G
discrete.field @f on @G
discrete.initial @u {
  %f = discrete.value @f
  discrete.yield %f
}
discrete.initial @f {
  %u = discrete.value @u
  discrete.yield %u
}
func.func @main() {
  func.return
}
