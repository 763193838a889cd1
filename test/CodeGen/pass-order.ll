; Narrowing follows hoisting, and nothing moves once VM and VLR are written.
; RUN: llc -load %plugin -march=vmips -debug-pass=Structure < %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s

; CHECK:      VMIPS prepare module
; CHECK:      VMIPS rewrite vectors
; CHECK:      VMIPS select instructions
; CHECK:      Early Machine Loop Invariant Code Motion
; CHECK:      VMIPS fold vector moves
; CHECK:      VMIPS move work off the busiest unit
; CHECK-NEXT: VMIPS narrow vector operations
; CHECK-NEXT: VMIPS define old values
; CHECK:      Machine Instruction Scheduler
; CHECK:      Greedy Register Allocator
; CHECK:      Branch Probability Basic Block Placement
; CHECK:      VMIPS narrow copies
; CHECK-NEXT: VMIPS keep masks in VM
; CHECK-NEXT: VMIPS write VLR and VM
; CHECK-NOT:  {{Schedul|Motion|Duplication}}
; CHECK:      VMIPS write assembly
