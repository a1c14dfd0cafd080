// RUN: not stencil-run %s 2>&1 | filecheck %s

// CHECK: error: the program has nothing to run; add `func.func @main() { ... }`
func.func @main(%n: index) {
  func.return
}
