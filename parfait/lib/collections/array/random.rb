# frozen_string_literal: true

# Shuffling and sampling. Numbers are drawn in CRuby's order, so a seed gives the same result as there.
class Array
  def shuffle(random: Random) = _copy.shuffle!(random:)

  def shuffle!(random: Random)
    _modify
    state = Array._twister_of(random)
    return _shuffle_by(state) if state

    size = remaining = @size
    while remaining > 1
      chosen = Array._draw(random, remaining)
      raise "modified during shuffle" unless size == @size

      remaining -= 1
      _unshare if @shared
      _swap(remaining, chosen)
    end
    self
  end

  def _shuffle_by(state)
    last = Risc.untag(@size)
    _swap(Risc.tag(last), Risc.tag(MersenneTwister.up_to_word(state, last))) while (last -= 1) > 0
    self
  end

  def sample(count = Risc.unset, random: Random)
    return _element(@size < 2 ? 0 : Array._draw(random, @size)) if Risc.unset?(count)

    count = _limit(count, "negative sample number")
    size = @size
    state = Array._twister_of(random)
    draws = Array._with_capacity(count)
    while draws._size < count
      limit = size - draws._size
      draws._push_reserved(state ? MersenneTwister.up_to(state, limit - 1) : Array._draw(random, limit))
    end
    return [] if @size < size

    _pick(count <= 10 ? draws._ranks_to_indices : draws._swaps_to_indices)
  end

  # Each number is a rank among the indices that are not yet taken, so an earlier one at or below it moves it up.
  def _ranks_to_indices
    earlier = Risc.untag(@size) - 1
    while (earlier -= 1) >= 0
      later = earlier
      while (later += 1) < Risc.untag(@size)
        index = Risc.untag(_at(Risc.tag(later)))
        _put(Risc.tag(later), Risc.tag(index + 1)) if index >= Risc.untag(_at(Risc.tag(earlier)))
      end
    end
    self
  end

  # Reads the numbers as the first steps of a shuffle, and remembers only the indices that moved.
  def _swaps_to_indices
    moved = {}
    Array.new(@size) do |step|
      target = _at(step) + step
      index = moved.fetch(target, target)
      moved[target] = moved.fetch(step, step)
      index
    end
  end

  # The state that `random.rand` draws from, unless a program has had a hand in that method.
  def self._twister_of(random)
    source = Randomness.source(random)
    source._twister if Random === source && Objects.stock?(random, :rand)
  end

  # A number from 0 up to, but not including, `limit`.
  def self._draw(random, limit)
    return 0 if limit == 1

    number = Convert.to_int(random.__send__(:rand, limit))
    raise RangeError, "random number too small #{number}" if number < 0
    raise RangeError, "random number too big #{number}" if number >= limit

    number
  end
end
