// RUN: stencil-opt %s -p 'scf-vectorise{lanes=4}' --split-input-file | filecheck %s
// RUN: not stencil-opt %s -p 'scf-vectorise{lanes=3}' --split-input-file 2>&1 | filecheck %s --check-prefix WIDTH

// WIDTH: error: `lanes` of scf-vectorise must be one of (2, 4, 8, 16), found 3

// Whole vectors, then the remainder.
// CHECK-LABEL: builtin.module
// CHECK:       %[[V0:.+]] = arith.maxsi %n, %c0{{.*}}
// CHECK:       %[[V1:.+]] = arith.floordivsi %[[V0]], %c4
// CHECK-NEXT:  %[[V2:.+]] = arith.muli %[[V1]], %c4
// CHECK-NEXT:  scf.for %[[V3:.+]] = %c0 to %[[V2]] step %c4
// CHECK-NEXT:  %[[V4:.+]] = vector.load %a[%[[V3]]] : memref<64xf64>, vector<4xf64>
// CHECK-NEXT:  %[[V5:.+]] = arith.mulf %[[V4]], %[[V4]] : vector<4xf64>
// CHECK-NEXT:  vector.store %[[V5]], %a[%[[V3]]] : memref<64xf64>, vector<4xf64>
// CHECK:       scf.for %i = %[[V2]] to %n step %c1
// CHECK-NEXT:  %v = memref.load %a[%i]
// CHECK-NEXT:  %w = arith.mulf %v, %v
// CHECK-NEXT:  memref.store %w, %a[%i]
func.func @f(%a: memref<64xf64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.load %a[%i] : memref<64xf64>
    %w = arith.mulf %v, %v : f64
    memref.store %w, %a[%i] : memref<64xf64>
  } {vector}
  func.return
}

// -----

// Every other element: overlapping loads, and a masked store.
// CHECK-LABEL: builtin.module
// CHECK:       %[[V0:.+]] = arith.constant dense<[false, true, false, true, false, true, false, true]> : vector<8xi1>
// CHECK:       scf.for %[[V1:.+]] = %c0 to %[[V2:.+]] step %c8
// CHECK-NEXT:  %[[V3:.+]] = vector.load %a[%[[V1]]] : memref<64xf64>, vector<4xf64>
// CHECK-NEXT:  %[[V4:.+]] = arith.addi %[[V1]], %c3
// CHECK-NEXT:  %[[V5:.+]] = vector.load %a[%[[V4]]] : memref<64xf64>, vector<4xf64>
// CHECK-NEXT:  %[[V6:.+]] = vector.shuffle %[[V3]], %[[V5]] [0, 2, 5, 7] : vector<4xf64>, vector<4xf64>
// CHECK-NEXT:  %[[V7:.+]] = arith.mulf %[[V6]], %[[V6]] : vector<4xf64>
// CHECK-NEXT:  %[[V8:.+]] = vector.shuffle %[[V7]], %[[V7]] [0, 0, 0, 1, 0, 2, 0, 3] : vector<4xf64>, vector<4xf64>
// CHECK-NEXT:  %[[V9:.+]] = arith.addi %[[V1]], %cm1
// CHECK-NEXT:  vector.maskedstore %a[%[[V9]]], %[[V0]], %[[V8]] : memref<64xf64>, vector<8xi1>, vector<8xf64>
// CHECK:       scf.for %i = %[[V2]] to %n step %c2
func.func @f(%a: memref<64xf64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %n step %c2 {
    %v = memref.load %a[%i] : memref<64xf64>
    %w = arith.mulf %v, %v : f64
    memref.store %w, %a[%i] : memref<64xf64>
  } {vector}
  func.return
}

// -----

// A sum is kept per lane.
// CHECK-LABEL: builtin.module
// CHECK:       %[[V0:.+]] = vector.broadcast %{{.+}} : f64 to vector<4xf64>
// CHECK-NEXT:  %[[V1:.+]] = scf.for %[[V2:.+]] = %c0 to %[[V3:.+]] step %c4 iter_args(%[[V4:.+]] = %[[V0]]) -> (vector<4xf64>)
// CHECK-NEXT:  %[[V5:.+]] = vector.load %a[%[[V2]]] : memref<64xf64>, vector<4xf64>
// CHECK-NEXT:  %[[V6:.+]] = arith.addf %[[V4]], %[[V5]] : vector<4xf64>
// CHECK-NEXT:  scf.yield %[[V6]] : vector<4xf64>
// CHECK:       %[[V7:.+]] = vector.reduction <add>, %[[V1]], %start : vector<4xf64> into f64
// CHECK-NEXT:  %total = scf.for %i = %[[V3]] to %n step %c1 iter_args(%so_far = %[[V7]]) -> (f64)
func.func @f(%a: memref<64xf64>, %n: index, %start: f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %start) -> (f64) {
    %v = memref.load %a[%i] : memref<64xf64>
    %next = arith.addf %so_far, %v : f64
    scf.yield %next : f64
  } {vector}
  func.return
}

// -----

// A value that all lanes share stays scalar, whatever is computed from it.
// CHECK-LABEL: builtin.module
// CHECK:       scf.for %[[V0:.+]] = %c0 to %{{.+}} step %c4
// CHECK-NEXT:  %[[V1:.+]] = memref.load %a[%n]
// CHECK-NEXT:  %[[V2:.+]] = arith.cmpf olt, %[[V1]], %limit
// CHECK-NEXT:  %[[V3:.+]] = arith.select %[[V2]], %[[V1]], %limit
// CHECK-NEXT:  %[[V4:.+]] = vector.broadcast %[[V3]] : f64 to vector<4xf64>
// CHECK-NEXT:  vector.store %[[V4]], %a[%[[V0]]] : memref<64xf64>, vector<4xf64>
func.func @f(%a: memref<64xf64>, %n: index, %limit: f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.load %a[%n] : memref<64xf64>
    %less = arith.cmpf olt, %v, %limit : f64
    %w = arith.select %less, %v, %limit : f64
    memref.store %w, %a[%i] : memref<64xf64>
  } {vector}
  func.return
}

// -----

// CHECK-LABEL: builtin.module
// CHECK:       } {scalar = "its step is not a positive constant"}
func.func @f(%a: memref<64xf64>, %n: index) {
  %c0 = arith.constant 0 : index
  scf.for %i = %c0 to %n step %n {
    %v = memref.load %a[%i] : memref<64xf64>
    %w = arith.mulf %v, %v : f64
    memref.store %w, %a[%i] : memref<64xf64>
  } {vector}
  func.return
}

// -----

// CHECK-LABEL: builtin.module
// CHECK:       } {scalar = "it carries a value that is not a sum"}
func.func @f(%a: memref<64xf64>, %n: index, %start: f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %start) -> (f64) {
    %v = memref.load %a[%i] : memref<64xf64>
    %next = arith.mulf %so_far, %v : f64
    scf.yield %next : f64
  } {vector}
  func.return
}

// -----

// CHECK-LABEL: builtin.module
// CHECK:       } {scalar = "it holds `runtime.barrier`"}
func.func @f(%a: memref<64xf64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    runtime.barrier
  } {vector}
  func.return
}

// -----

// CHECK-LABEL: builtin.module
// CHECK:       } {scalar = "`arith.cmpi` differs between lanes"}
func.func @f(%a: memref<64xf64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %first = arith.cmpi eq, %i, %c0 : index
  } {vector}
  func.return
}

// -----

// CHECK-LABEL: builtin.module
// CHECK:       } {scalar = "an access has no known stride"}
func.func @f(%a: memref<64xf64>, %n: index, %b: memref<8x8xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.load %b[%i, %i] : memref<8x8xf64>
  } {vector}
  func.return
}

// -----

// CHECK-LABEL: builtin.module
// CHECK:       } {scalar = "an access is too far from contiguous"}
func.func @f(%a: memref<64xf64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  scf.for %i = %c0 to %n step %c5 {
    %v = memref.load %a[%i] : memref<64xf64>
    %w = arith.mulf %v, %v : f64
    memref.store %w, %a[%i] : memref<64xf64>
  } {vector}
  func.return
}
