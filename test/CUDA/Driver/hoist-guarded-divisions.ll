; RUN: %opt -S -passes=vmcc-hoist-guarded-divisions %s | FileCheck %s

; CHECK:      %[[FROZEN:.*]] = freeze i64 %n
; CHECK-NEXT: %[[SAFE:.*]] = call i64 @llvm.umax.i64(i64 %[[FROZEN]], i64 1)
; CHECK-NEXT: %row = urem i64 %i, %[[SAFE]]
; CHECK-NEXT: br label %loop
; CHECK:      then:
; CHECK-NEXT: %varying = udiv i64 %j, %n
define void @guarded(i64 %i, i64 %n, ptr %wanted, ptr %y) {
entry:
  br label %loop

loop:
  %j = phi i64 [ 0, %entry ], [ %next, %latch ]
  %flag.at = getelementptr i8, ptr %wanted, i64 %j
  %flag = load i1, ptr %flag.at
  br i1 %flag, label %then, label %latch

then:
  %row = urem i64 %i, %n
  %varying = udiv i64 %j, %n
  %at = getelementptr [100 x i64], ptr %y, i64 %row, i64 %j
  store i64 %varying, ptr %at
  br label %latch

latch:
  %next = add i64 %j, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop

exit:
  ret void
}
