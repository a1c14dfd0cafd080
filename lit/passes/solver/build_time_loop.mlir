// RUN: stencil-opt %s -p solver-build-time-loop --split-input-file --verify-diagnostics | filecheck %s

// All steps but the last, the last with its check, and a copy back to step 0 after an odd count.
// CHECK-LABEL: builtin.module
// CHECK:       solver.assign @u level %c0 step %c0 <points = all, later = 1>
// CHECK:       solver.apply_boundary @u level %c0 step %c1 time %{{.+}}
// CHECK:       scf.for %step = %c0 to %[[V0:.+]] step %c1
// CHECK:       solver.assign @u level %c0 step %step <later = 1>
// CHECK:       solver.apply_boundary @u level %c0 step %{{.+}} time %{{.+}} <interior_only = true>
// CHECK:       %{{.+}} = solver.assign @u level %c0 step %[[V0]] <later = 1>
// CHECK:       } -> f64
// CHECK-NEXT:  solver.apply_boundary @u level %c0 step %{{.+}} time %{{.+}} <interior_only = true>
// CHECK:       runtime.fail "`u` is no longer finite after {} steps
// CHECK:       solver.assign @u level %c0 step %c1 <points = all, later = -1>
// CHECK:       solver.apply_boundary @u level %c0 step %c0 time %{{.+}}
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G <slots = 2>
discrete.boundary @u <kind = dirichlet>
discrete.equation @law on @G {
  %next = discrete.value @u <later = 1>
  %east = discrete.value @u <offset = [1]>
  discrete.equals %next, %east
}
func.func @march(%dt: f64, %n: index) {
  solver.evolve @u in @law dt %dt steps %n
  func.return
}

// -----

// At rest, the first step solves for the steps before and after it together.
// CHECK-LABEL: builtin.module
// CHECK:       solver.assign @u level %c0 step %c0 <points = all, later = 1>
// CHECK:       solver.assign @u level %c0 step %c0 <points = all, later = 2>
// CHECK:       %[[V0:.+]] = arith.constant 5.000000e-01
// CHECK:       %{{.+}} = solver.assign @u level %c0 step %c0 <later = 1>
// CHECK-NEXT:  %[[V1:.+]] = discrete.value @u
// CHECK-NEXT:  %[[V2:.+]] = arith.mulf %[[V1]], %[[V0]]
// CHECK-NEXT:  discrete.yield %[[V2]]
// CHECK-NEXT:  } -> f64
// CHECK:       scf.for %step = %c1 to %[[V3:.+]] step %c1
// CHECK:       solver.assign @u level %c0 step %step <later = 1>
// CHECK-NEXT:  %[[V4:.+]] = discrete.value @u <later = -1>
// CHECK-NEXT:  %[[V5:.+]] = discrete.value @u
// CHECK-NEXT:  %[[V6:.+]] = arith.subf %[[V5]], %[[V4]]
// CHECK-NEXT:  discrete.yield %[[V6]]
// CHECK:       %{{.+}} = solver.assign @u level %c0 step %[[V3]] <later = 1>
// CHECK:       } -> f64
// CHECK:       solver.assign @u level %c0 step %c1 <points = all, later = -1>
// CHECK:       solver.assign @u level %c0 step %c2 <points = all, later = -2>
discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G <slots = 3>
discrete.equation @law on @G {
  %next = discrete.value @u <later = 1>
  %now = discrete.value @u
  %last = discrete.value @u <later = -1>
  %both = arith.addf %next, %last : f64
  discrete.equals %both, %now
}
func.func @march(%dt: f64, %n: index) {
  solver.evolve @u in @law dt %dt steps %n
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G <slots = 2>
// CHECK: :[[# @LINE + 1]]:1: error: this equation does not give the next value of `u` explicitly; it needs a time derivative of `u` that is not differentiated in space
discrete.equation @law on @G {
  %next = discrete.value @u <later = 1>
  %east = discrete.value @u <offset = [1], later = 1>
  discrete.equals %next, %east
}
func.func @march(%dt: f64, %n: index) {
  solver.evolve @u in @law dt %dt steps %n
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G <slots = 2>
discrete.equation @law on @G {
  %next = discrete.value @u <later = 1>
  // CHECK: :[[# @LINE + 1]]:3: error: this is not linear in the next value of `u`, which may only be differentiated, added, and multiplied or divided by known values
  %root = math.sqrt %next : f64
  discrete.equals %root, %next
}
func.func @march(%dt: f64, %n: index) {
  solver.evolve @u in @law dt %dt steps %n
  func.return
}

// -----

discrete.grid @G <lower = [0.0], upper = [1.0], cells = [4]>
discrete.field @u on @G <slots = 2>
discrete.field @v on @G <slots = 2>
discrete.equation @law on @G {
  %next = discrete.value @u <later = 1>
  // CHECK: :[[# @LINE + 1]]:3: error: the next value of @v is not known yet; list its equation earlier in `solver.evolve`
  %v = discrete.value @v <later = 1>
  discrete.equals %next, %v
}
func.func @march(%dt: f64, %n: index) {
  solver.evolve @u in @law dt %dt steps %n
  func.return
}
