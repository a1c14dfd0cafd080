// RUN: not stencil-opt %s --set step=3 2>&1 | filecheck %s --check-prefix=KEY
// RUN: not stencil-opt %s --set steps=0.5 2>&1 | filecheck %s --check-prefix=VALUE

// KEY: error: cannot set `step`: it is no `runtime.parameter` of the program; did you mean `steps`?
func.func @main() {
  // VALUE: :[[# @LINE + 1]]:3: error: `steps` takes a whole number, but is set to `0.5`
  %steps = runtime.parameter "steps" = 10 : index
  func.return
}
