// RUN: stencil-opt %s -p continuous-add-defect-correction --split-input-file | filecheck %s

// A fourth-order equation gets a second-order twin, and an upwind difference a first-order one.
// CHECK-LABEL: builtin.module
// CHECK:       continuous.equation @law on @G
// CHECK:       %uxx = continuous.laplacian %u <order = 4>
// CHECK-NEXT:  %ux = continuous.derivative %u <order = 3, bias = backward, along = [x]>
// CHECK:       continuous.equation @law_compact on @G
// CHECK:       %uxx = continuous.laplacian %u
// CHECK-NEXT:  %ux = continuous.derivative %u <order = 1, bias = backward, along = [x]>
// CHECK:       solver.solve @u in @law through @law_compact <
continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.boundary @u <kind = dirichlet>
continuous.equation @law on @G {
  %u = continuous.value @u
  %uxx = continuous.laplacian %u <order = 4>
  %ux = continuous.derivative %u <order = 3, bias = backward, along = [x]>
  continuous.equals %uxx, %ux
}
func.func @main() {
  solver.solve @u in @law <report = <style = silent>>
  func.return
}

// -----

// A compact equation needs none.
// CHECK-LABEL: builtin.module
// CHECK-NOT:   through
// CHECK:       solver.solve @u in @law <
continuous.domain @G <lower = [0.0], upper = [1.0], cells = [4]>
continuous.function @u on @G <at = node>
continuous.boundary @u <kind = dirichlet>
continuous.equation @law on @G {
  %u = continuous.value @u
  %uxx = continuous.laplacian %u
  continuous.equals %uxx, %u
}
func.func @main() {
  solver.solve @u in @law <report = <style = silent>>
  func.return
}
