// RUN: stencil-opt %s -p loop-schedule --split-input-file --verify-diagnostics | filecheck %s

// Independent points: threads and vectors.
// CHECK-LABEL: builtin.module
// CHECK:       loop.nest fixed schedule <map = "{ S[y, x] -> [y, x] }", marks = [parallel, vector]>
loop.array @a <shapes = [[16, 16]]>
func.func @main() {
  loop.nest fixed {
    loop.statement (%y, %x) in "{ S[y, x] : 1 <= y < 15 and 1 <= x < 15 }" {
      %v = loop.load @a[%x, %y]
      loop.store %v to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

// A dependence along the row rules out vectors.
// CHECK-LABEL: builtin.module
// CHECK:       loop.nest fixed schedule <map = "{ S[y, x] -> [y, x] }", marks = [parallel, sequential]>
loop.array @a <shapes = [[16, 16]]>
func.func @main() {
  loop.nest fixed {
    loop.statement (%y, %x) in "{ S[y, x] : 1 <= y < 15 and 1 <= x < 15 }" {
      %v = loop.load @a[%x - 1, %y]
      loop.store %v to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

// Gauss-Seidel with a diagonal neighbour: a wavefront of skewed tiles.
// CHECK-LABEL: builtin.module
// CHECK:       loop.nest fixed schedule <map = "{ S[y, x] -> [floor(y / 32), floor((x + 1 * y) / 64), y, x] }", marks = [doacross, sequential, sequential, sequential]>
loop.array @a <shapes = [[300, 300]]>
func.func @main() {
  loop.nest fixed {
    loop.statement (%y, %x) in "{ S[y, x] : 1 <= y < 299 and 1 <= x < 299 }" {
      %v = loop.load @a[%x - 1, %y]
      %w = loop.load @a[%x + 1, %y - 1]
      %sum = arith.addf %v, %w : f64
      loop.store %sum to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

// A recurrence in 1D: one thread.
// CHECK-LABEL: builtin.module
// CHECK:       loop.nest fixed schedule <map = "{ S[i] -> [0, i] }", marks = [sequential, sequential]>
loop.array @a <shapes = [[9000]]>
func.func @main() {
  loop.nest fixed {
    loop.statement (%i) in "{ S[i] : 1 <= i < 9000 }" {
      %v = loop.load @a[%i - 1]
      loop.store %v to @a[%i]
      loop.yield
    }
  }
  func.return
}

// -----

// A legal schedule that is given stays.
// CHECK-LABEL: builtin.module
// CHECK:       loop.nest fixed schedule <map = "{ S[y, x] -> [x, y] }", marks = [sequential, vector]>
loop.array @a <shapes = [[16, 16]]>
func.func @main() {
  loop.nest fixed schedule <map = "{ S[y, x] -> [x, y] }", marks = [sequential, vector]> {
    loop.statement (%y, %x) in "{ S[y, x] : 1 <= y < 15 and 1 <= x < 15 }" {
      %v = loop.load @a[%x - 1, %y]
      loop.store %v to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

loop.array @a <shapes = [[16, 16]]>
func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: S[1, 2] (line [[# @LINE + 2]]) writes an element of @a that S[2, 1] (line [[# @LINE + 2]]) then reads, but the schedule runs them the other way round; reorder or skew it, or leave it out
  loop.nest fixed schedule <map = "{ S[y, x] -> [x, y] }", marks = [sequential, sequential]> {
    loop.statement (%y, %x) in "{ S[y, x] : 1 <= y < 15 and 1 <= x < 15 }" {
      %v = loop.load @a[%x + 1, %y - 1]
      loop.store %v to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

loop.array @a <shapes = [[16, 16]]>
func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: S[1, 1] (line [[# @LINE + 2]]) reads an element of @a that S[2, 1] (line [[# @LINE + 2]]) then writes, but the schedule may run them at the same time; mark that dimension sequential
  loop.nest fixed schedule <map = "{ S[y, x] -> [y, x] }", marks = [parallel, sequential]> {
    loop.statement (%y, %x) in "{ S[y, x] : 1 <= y < 15 and 1 <= x < 15 }" {
      %v = loop.load @a[%x, %y + 1]
      loop.store %v to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

loop.array @a <shapes = [[16, 16]]>
func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: S[1, 2] (line [[# @LINE + 2]]) writes an element of @a that S[2, 1] (line [[# @LINE + 2]]) then reads, but the schedule may run them at the same time; mark that dimension sequential
  loop.nest fixed schedule <map = "{ S[y, x] -> [y, x] }", marks = [doacross, sequential]> {
    loop.statement (%y, %x) in "{ S[y, x] : 1 <= y < 15 and 1 <= x < 15 }" {
      %v = loop.load @a[%x + 1, %y - 1]
      loop.store %v to @a[%x, %y]
      loop.yield
    }
  }
  func.return
}

// -----

// Steps that are two apart share a slot.
loop.array @u <shapes = [[16]], slots = 2>
func.func @f(%n: index, %t: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: S[1] (line [[# @LINE + 2]]) writes an element of @u that S[2] (line [[# @LINE + 2]]) then reads with n = 3, t = 0, but the schedule may run them at the same time; mark that dimension sequential
  loop.nest (n = %n, t = %t) fixed schedule <map = "{ S[i] -> [i] }", marks = [vector]> {
    loop.statement (%i) in "{ S[i] : 1 <= i < n }" {
      %v = loop.load @u[%t - 1, %i - 1]
      loop.store %v to @u[%t + 1, %i]
      loop.yield
    }
  }
  func.return
}
