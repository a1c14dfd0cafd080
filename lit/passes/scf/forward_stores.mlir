// RUN: stencil-opt %s -p scf-forward-stores --split-input-file | filecheck %s

// The stored value is carried to the next iteration.
// CHECK-LABEL: builtin.module
// CHECK:       %[[V0:.+]] = arith.cmpi slt, %c2, %n
// CHECK-NEXT:  scf.if %[[V0]]
// CHECK-NEXT:  %back = arith.constant -1
// CHECK-NEXT:  %before = arith.addi %c2, %back
// CHECK-NEXT:  %west = memref.load %a[%before]
// CHECK-NEXT:  %{{.+}} = scf.for %[[V1:.+]] = %c2 to %n step %c1 iter_args(%[[V2:.+]] = %west) -> (f64)
// CHECK-NEXT:  %back_1 = arith.constant -1
// CHECK-NEXT:  %before_1 = arith.addi %[[V1]], %back_1
// CHECK-NEXT:  %new = math.sqrt %[[V2]]
// CHECK-NEXT:  memref.store %new, %a[%[[V1]]]
// CHECK-NEXT:  scf.yield %new
func.func @f(%a: memref<64xf64>, %n: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c2 to %n step %c1 {
    %back = arith.constant -1 : index
    %before = arith.addi %i, %back : index
    %west = memref.load %a[%before] : memref<64xf64>
    %new = math.sqrt %west : f64
    memref.store %new, %a[%i] : memref<64xf64>
  }
  func.return
}

// -----

// The load is two iterations behind.
// CHECK-LABEL: builtin.module
// CHECK:       scf.for %i = %c2 to %n step %c1
// CHECK:       %west = memref.load %a[%before]
// CHECK:       memref.store %new, %a[%i]
func.func @f(%a: memref<64xf64>, %n: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c2 to %n step %c1 {
    %back = arith.constant -2 : index
    %before = arith.addi %i, %back : index
    %west = memref.load %a[%before] : memref<64xf64>
    %new = math.sqrt %west : f64
    memref.store %new, %a[%i] : memref<64xf64>
  }
  func.return
}

// -----

// A second store might overwrite the value.
// CHECK-LABEL: builtin.module
// CHECK:       scf.for %i = %c2 to %n step %c1
// CHECK:       %west = memref.load %a[%before]
// CHECK:       memref.store %new, %a[%i]
// CHECK-NEXT:  memref.store %west, %a[%c2]
func.func @f(%a: memref<64xf64>, %n: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c2 to %n step %c1 {
    %back = arith.constant -1 : index
    %before = arith.addi %i, %back : index
    %west = memref.load %a[%before] : memref<64xf64>
    %new = math.sqrt %west : f64
    memref.store %new, %a[%i] : memref<64xf64>
    memref.store %west, %a[%c2] : memref<64xf64>
  }
  func.return
}
