// RUN: stencil-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: :[[# @LINE + 1]]:37: error: `slots` is given twice; keep one
discrete.field @u on @G <slots = 2, slots = 3>

// -----

// CHECK: :[[# @LINE + 1]]:22: error: `kind` is missing; write `<kind = ...>`
discrete.boundary @u <order = 2>

// -----

// CHECK: :[[# @LINE + 1]]:26: error: expected a key, one of: at, levels, slots, live_out
discrete.field @u on @G <2>

// -----

// CHECK: :[[# @LINE + 1]]:26: error: unknown key `slot`; did you mean `slots`?
discrete.field @u on @G <slot = 2>

// -----

// CHECK: :[[# @LINE + 1]]:31: error: expected a choice, one of: node, cell
discrete.field @u on @G <at = 1>

// -----

// CHECK: :[[# @LINE + 1]]:31: error: unknown choice `face`; expected one of: cell, node
discrete.field @u on @G <at = face>

// -----

// CHECK: :[[# @LINE + 1]]:34: error: this number is too large
discrete.field @u on @G <slots = 9000000000000000000>
