# frozen_string_literal: true

module Parfait
  # The inverse circular functions of raw doubles, within 0.51 units in the last place. Each is the
  # angle of a point, whose coordinates may have tails.
  module Angles
    STEPS = 64
    # The head has 40 bits after the point, like those in the table, so their sums are exact.
    RIGHT_HEAD = 1.5707963267941523
    RIGHT_TAIL = 7.443547480486623e-13
    RIGHT = 1.5707963267948966

    # For each i up to STEPS: the head and tail of atan(i / STEPS).
    def self.table = @table || make_table

    def self.make_table
      table = Bytes.make((STEPS + 1) * 16)
      angle = 0
      1.upto(STEPS) do |step|
        angle += Precise.arctangent(Precise.one * STEPS / ((STEPS * STEPS) + (step * (step - 1))))
        Precise.store_pair(table, 2 * step, angle, 40)
      end
      @table = table
    end

    signature %i[double], :double
    def self.asin(x) = Floats.top(x) < 0x3e40_0000 ? x : Floats.with_sign(on_circle(Risc.abs(x), false), x)

    signature %i[double], :double
    def self.acos(x) = on_circle(x, true)

    # The angle of the point on the unit circle that has `given` as one coordinate.
    signature %i[double value], :double
    def self.on_circle(given, horizontal)
      return given if Floats.nan?(given)

      below = Risc.double(1.0) - given
      above = given + 1.0
      square = below * above
      other = Risc.sqrt(square)
      lost = Floats.product_error(below, above) + (below * (Risc.double(1.0) - above + given))
      lost += above * (Risc.double(1.0) - below - given)
      tail = square - (other * other) - Floats.product_error(other, other) + lost
      tail = Floats.zero?(other) ? other : tail / (other + other)
      horizontal ? angle(other, tail, given, 0.0) : angle(given, 0.0, other, tail)
    end

    signature %i[double double], :double
    def self.atan2(y, x)
      return x + y if Floats.nan?(x) || Floats.nan?(y)
      return Floats.signed?(x) ? Floats.with_sign(Math::PI, y) : y if Floats.zero?(y)
      return atan2(limit(y), limit(x)) if Floats.infinite?(x) || Floats.infinite?(y)
      return Floats.with_sign(RIGHT, y) if Floats.zero?(x)
      return y / x if !Floats.signed?(x) && Floats.exponent(x) - Floats.exponent(y) > 60

      count = Floats.exponent(Floats.top(x) > Floats.top(y) ? x : y)
      if count > 500 || count < -500
        x = Floats.scale(x, -count)
        y = Floats.scale(y, -count)
      end
      Floats.with_sign(angle(Risc.abs(y), 0.0, x, 0.0), y)
    end

    # A coordinate as seen from so far away that infinity is one.
    signature %i[double], :double
    def self.limit(x) = Floats.with_sign(Floats.infinite?(x) ? Risc.double(1.0) : Risc.double(0.0), x)

    # For a point that is not below the x axis.
    signature %i[double double double double], :double
    def self.angle(y, y_tail, x, x_tail)
      backward = Floats.signed?(x)
      x = Risc.abs(x)
      return turned(backward ? Risc.double(2.0) : Risc.double(0.0), backward, y, y_tail, x, x_tail) if y <= x

      turned(1.0, !backward, x, x_tail, y, y_tail)
    end

    # So many right angles, plus or minus atan(y / x), where 0 <= y <= x. With c the nearest slope in
    # the table, that is atan(c) + atan((y - c x) / (x + c y)).
    signature %i[double value double double double double], :double
    def self.turned(rights, minus, y, y_tail, x, x_tail)
      step = Risc.truncate((y / x * 64.0) + 0.5)
      slope = Risc.to_double(step) * 0.015625
      rise = y - (slope * Floats.head(x)) - (slope * (x - Floats.head(x)))
      run = x + (slope * y)
      short = Floats.head(run)
      run_tail = x - short + (slope * Floats.head(y)) + (slope * (y - Floats.head(y) + y_tail)) + x_tail
      head = Floats.head(rise / run)
      tail = (rise - (head * short) - (head * run_tail) + (y_tail - (slope * x_tail))) / run
      t = head + tail
      z = t * t
      tail += ((((((z * 0.1111111111111111) - 0.14285714285714285) * z) + 0.2) * z) - 0.3333333333333333) * z * t
      angles = table
      rights = -rights if minus
      known = (rights * RIGHT_HEAD) + Risc.load_double(angles, step << 1)
      sum = known + head
      sum += known - sum + head + ((rights * RIGHT_TAIL) + Risc.load_double(angles, (step << 1) + 1) + tail)
      Risc.abs(sum)
    end
  end
end
