// A separable source, a Gauss-Seidel sweep, and a residual that only the restriction reads.

loop.array @f <shapes = [[21, 11]]>
loop.array @u <shapes = [[21, 11]], ghosts = [1, 1]>
loop.array @r <shapes = [[21, 11]], live_out = false>
loop.array @b <shapes = [[10, 11]]>

func.func @main() {
  %weight = arith.constant 0.3 : f64
  loop.nest {
    loop.statement (%y, %x) in "{ Source[y, x] : 0 <= y < 11 and 0 <= x < 21 }" {
      %i = arith.index_cast %x : index to i64
      %j = arith.index_cast %y : index to i64
      %s = arith.sitofp %i : i64 to f64
      %t = arith.sitofp %j : i64 to f64
      %along_x = math.sin %s : f64
      %along_y = math.cos %t : f64
      %f = arith.mulf %along_x, %along_y : f64
      loop.store %f to @f[%x, %y]
      loop.yield
    }
  }
  loop.nest {
    loop.statement (%y, %x) in "{ Relax[y, x] : 0 <= y < 11 and 0 <= x < 21 }" {
      %f = loop.load @f[%x, %y]
      %west = loop.load @u[%x - 1, %y]
      %south_east = loop.load @u[%x + 1, %y - 1]
      %both = arith.addf %west, %south_east : f64
      %part = arith.mulf %both, %weight : f64
      %new = arith.addf %f, %part : f64
      loop.store %new to @u[%x, %y]
      loop.yield
    }
  }
  loop.nest {
    loop.statement (%y, %x) in "{ Residual[y, x] : 0 <= y < 11 and 0 <= x < 21 }" {
      %f = loop.load @f[%x, %y]
      %east = loop.load @u[%x + 1, %y]
      %part = arith.mulf %east, %weight : f64
      %r = arith.subf %f, %part : f64
      loop.store %r to @r[%x, %y]
      loop.yield
    }
  }
  loop.nest {
    loop.statement (%y, %x) in "{ Restrict[y, x] : 0 <= y < 11 and 0 <= x < 10 }" {
      %even = loop.load @r[2 * %x, %y]
      %odd = loop.load @r[2 * %x + 1, %y]
      %b = arith.addf %even, %odd : f64
      loop.store %b to @b[%x, %y]
      loop.yield
    }
  }
  func.return
}
