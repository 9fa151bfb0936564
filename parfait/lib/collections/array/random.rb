# frozen_string_literal: true

# Shuffling and sampling. Numbers are drawn in CRuby's order, so a seed gives the same result as there.
class Array
  def shuffle(random: Random) = _copy.shuffle!(random:)

  def shuffle!(random: Random)
    _modify
    state = Array._twister_of(random)
    size = remaining = @size
    while remaining > 1
      chosen = state ? MersenneTwister.up_to(state, remaining - 1) : Array._draw(random, remaining)
      raise "modified during shuffle" unless size == @size

      remaining -= 1
      _unshare if @shared
      _swap(remaining, chosen)
    end
    self
  end

  def sample(count = Risc.unset, random: Random)
    return _element(@size < 2 ? 0 : Array._draw(random, @size)) if Risc.unset?(count)

    count = _limit(count, "negative sample number")
    size = @size
    draws = Array.new(count) { |taken| Array._draw(random, size - taken) }
    return [] if @size < size

    _pick(count <= 10 ? draws._ranks_to_indices : draws._swaps_to_indices)
  end

  # Reads each number as a rank among the indices that are not yet taken.
  def _ranks_to_indices
    taken = []
    map do |index|
      place = 0
      while place < taken._size && index >= taken._at(place)
        index += 1
        place += 1
      end
      taken.insert(place, index)
      index
    end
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
