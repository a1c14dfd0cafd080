// RUN: stencil-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: :[[# @LINE + 1]]:15: error: an array has one shape, or one for each level from `first_level` on
loop.array @a <shapes = [[2], [4]]>

// -----

// CHECK: :[[# @LINE + 1]]:15: error: all shapes and `ghosts` need the same number of axes, at least 1
loop.array @a <shapes = [[4]], ghosts = [1, 1]>

// -----

// CHECK: :[[# @LINE + 1]]:15: error: extents and slots must be positive; ghosts and levels cannot be negative
loop.array @a <shapes = [[0]]>

// -----

// CHECK: :[[# @LINE + 1]]:15: error: this array is larger than any memory; make its shape smaller
loop.array @a <shapes = [[100000000, 100000000]]>

// -----

// CHECK: :[[# @LINE + 1]]:40: error: `align` must be 1 to 512, found 0
loop.array @a <shapes = [[4]]> storage <order = [0], align = 0>

// -----

// CHECK: :[[# @LINE + 1]]:1: error: the storage `order` must name each of the axes [0] once
loop.array @a <shapes = [[4]]> storage <order = [1]>

// -----

func.func @main(%l: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: a table needs at least one entry
  %n = loop.table %l in []
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:22: error: threads can share only one dimension; mark the others sequential
  loop.nest schedule <map = "{ }", marks = [parallel, parallel]> {}
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:22: error: only the last dimension can be a vector
  loop.nest schedule <map = "{ }", marks = [vector, sequential]> {}
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:22: error: a doacross dimension needs a sequential one after it
  loop.nest schedule <map = "{ }", marks = [doacross, vector]> {}
  func.return
}

// -----

func.func @main(%l: index) {
  // CHECK: :[[# @LINE + 1]]:22: error: `n` is given twice; keep one
  loop.nest (n = %l, n = %l) {}
  func.return
}

// -----

func.func @main(%l: index) {
  // CHECK: :[[# @LINE + 1]]:3: error: each parameter needs a name of its own
  "loop.nest"(%l) <{names = []}> ({
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      loop.yield
    }
  }) : (index) -> ()
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: a nest holds one or more `loop.statement` ops and nothing else
  loop.nest {
    runtime.barrier
  }
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: each statement of a nest needs a name of its own
  loop.nest {
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      loop.yield
    }
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      loop.yield
    }
  }
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: the schedule must map to unnamed vectors with one entry for each mark; it has 1 mark
  loop.nest schedule <map = "{ S[i] -> [i, 0] }", marks = [sequential]> {
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      loop.yield
    }
  }
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: the schedule must give every statement instance exactly one place of its own
  loop.nest schedule <map = "{ S[i] -> [0] }", marks = [sequential]> {
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      loop.yield
    }
  }
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: the schedule must give every statement instance exactly one place of its own
  loop.nest schedule <map = "{ S[i] -> [i] : i > 0 }", marks = [sequential]> {
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      loop.yield
    }
  }
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: isl cannot read `{ S[i] : 0 <= i < n }`; it must be affine in its iterators and in the nest's parameters (none)
  loop.nest {
    loop.statement (%i) in "{ S[i] : 0 <= i < n }" {
      loop.yield
    }
  }
  func.return
}

// -----

func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: a statement belongs directly inside a `loop.nest`
  loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
    loop.yield
  }
  func.return
}

// -----

func.func @main() {
  loop.nest {
    // CHECK: :[[# @LINE + 1]]:5: error: the set needs a name, as in `{ S[i] : 0 <= i < 8 }`
    loop.statement (%i) in "{ [i] : 0 <= i < 4 }" {
      loop.yield
    }
  }
  func.return
}

// -----

func.func @main() {
  loop.nest {
    // CHECK: :[[# @LINE + 1]]:5: error: each iterator needs a lower and an upper bound
    loop.statement (%i) in "{ S[i] : 0 <= i }" {
      loop.yield
    }
  }
  func.return
}

// -----

func.func @main() {
  loop.nest {
    // CHECK: :[[# @LINE + 1]]:5: error: expected 1 iterator, found 2
    loop.statement (%i, %j) in "{ S[i] : 0 <= i < 4 }" {
      loop.yield
    }
  }
  func.return
}

// -----

func.func @main() {
  %sum = loop.nest -> f64 {
    // CHECK: :[[# @LINE + 1]]:5: error: the body must end in `loop.yield` with 1 value, one for each result
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      loop.yield
    }
  }
  func.return
}

// -----

func.func @main() {
  loop.nest {
    // CHECK: :[[# @LINE + 1]]:5: error: `runtime.barrier` cannot stand in a statement, which takes `arith`, `math`, `loop.load` and `loop.store`
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      runtime.barrier
      loop.yield
    }
  }
  func.return
}

// -----

loop.array @a <shapes = [[4]]>
func.func @main() {
  // CHECK: :[[# @LINE + 1]]:3: error: `loop.load` belongs in a `loop.statement`
  %v = loop.load @a[0]
  func.return
}

// -----

loop.array @a <shapes = [[4]]>
func.func @main() {
  loop.nest {
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      // CHECK: :[[# @LINE + 1]]:7: error: @a takes 1 index, found 2
      %v = loop.load @a[%i, 0]
      loop.yield
    }
  }
  func.return
}

// -----

loop.array @a <shapes = [[4]]>
func.func @main() {
  loop.nest {
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      // CHECK: :[[# @LINE + 1]]:24: error: an index may be multiplied only by a constant, and divided only by a positive one
      %v = loop.load @a[%i * %i]
      loop.yield
    }
  }
  func.return
}

// -----

loop.array @a <shapes = [[4]]>
func.func @main() {
  loop.nest {
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      // CHECK: :[[# @LINE + 1]]:7: error: an index may be multiplied only by a constant, and divided only by a positive one
      %v = loop.load @a[%i floordiv -2]
      loop.yield
    }
  }
  func.return
}

// -----

loop.array @a <shapes = [[4]]>
func.func @main(%l: index) {
  loop.nest {
    loop.statement (%i) in "{ S[i] : 0 <= i < 4 }" {
      // CHECK: :[[# @LINE + 1]]:7: error: an index may use only iterators and the nest's parameters; pass the value as `loop.nest (name = %value)`
      %v = loop.load @a[%l]
      loop.yield
    }
  }
  func.return
}

// -----

func.func @f(%v: f64) {
  // CHECK: :[[# @LINE + 1]]:3: error: `loop.yield` ends only a statement
  loop.yield
}
