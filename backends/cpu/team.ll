; How the threads of a team meet. Names after a dollar sign are filled in from `runtime/abi.py`.
; Whoever waits also watches the cancel flag, so that no thread waits for one that has left.

declare i32 @sched_yield()
$DECLARE_PAUSE

define i1 @team.cancelled(ptr %team) alwaysinline nounwind {
  %word = getelementptr i64, ptr %team, i64 $CANCELLED
  %flag = load atomic i64, ptr %word monotonic, align 8
  %set = icmp ne i64 %flag, 0
  ret i1 %set
}

; Spin briefly, then yield: with more threads than cores, the one that is awaited needs ours.
define internal void @await(ptr %team, ptr %counter, i64 %wanted) noinline nounwind {
entry:
  br label %look
look:
  %tries = phi i64 [ 0, %entry ], [ %more, %spin ], [ %tries, %yield ]
  %count = load atomic i64, ptr %counter acquire, align 8
  %reached = icmp sge i64 %count, %wanted
  %cancelled = call i1 @team.cancelled(ptr %team)
  %over = or i1 %reached, %cancelled
  br i1 %over, label %done, label %rest
rest:
  %more = add i64 %tries, 1
  %patient = icmp slt i64 %tries, 100
  br i1 %patient, label %spin, label %yield
spin:
  $PAUSE
  br label %look
yield:
  call i32 @sched_yield()
  br label %look
done:
  ret void
}

; The count of arrivals only grows. A barrier opens at its next multiple of the team's size.
define void @team.barrier(ptr %team) noinline nounwind {
  %size.word = getelementptr i64, ptr %team, i64 $THREADS
  %size = load i64, ptr %size.word
  %arrivals = getelementptr i64, ptr %team, i64 $ARRIVALS
  %earlier = atomicrmw add ptr %arrivals, i64 1 acq_rel
  %ahead = urem i64 %earlier, %size
  %opened = sub i64 %earlier, %ahead
  %opens = add i64 %opened, %size
  call void @await(ptr %team, ptr %arrivals, i64 %opens)
  ret void
}

define internal ptr @member(ptr %team, i64 %thread, i64 %word) alwaysinline nounwind {
  %members = getelementptr i64, ptr %team, i64 $MEMBERS
  %place = getelementptr [$LINE x i64], ptr %members, i64 %thread, i64 %word
  ret ptr %place
}

define void @team.post(ptr %team, i64 %thread, i64 %progress) nounwind {
  %counter = call ptr @member(ptr %team, i64 %thread, i64 0)
  store atomic i64 %progress, ptr %counter release, align 8
  ret void
}

define void @team.wait(ptr %team, i64 %thread, i64 %progress) nounwind {
  %counter = call ptr @member(ptr %team, i64 %thread, i64 0)
  call void @await(ptr %team, ptr %counter, i64 %progress)
  ret void
}

; Every thread adds the terms in the same order, so all take the same branches afterwards.
define double @team.sum(ptr %team, i64 %thread, double %term) noinline nounwind {
entry:
  %size.word = getelementptr i64, ptr %team, i64 $THREADS
  %size = load i64, ptr %size.word
  %mine = call ptr @member(ptr %team, i64 %thread, i64 1)
  store double %term, ptr %mine
  call void @team.barrier(ptr %team)
  br label %add
add:
  %other = phi i64 [ 0, %entry ], [ %next, %add ]
  %so.far = phi double [ 0.0, %entry ], [ %sum, %add ]
  %theirs = call ptr @member(ptr %team, i64 %other, i64 1)
  %value = load double, ptr %theirs
  %sum = fadd double %so.far, %value
  %next = add i64 %other, 1
  %more = icmp slt i64 %next, %size
  br i1 %more, label %add, label %done
done:
  call void @team.barrier(ptr %team)
  ret double %sum
}
