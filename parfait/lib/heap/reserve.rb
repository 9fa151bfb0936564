# frozen_string_literal: true

module Parfait
  # Address space that is given up when memory runs out, to raise the error in. It goes a slice at a time, since the
  # program may run out again before it has freed anything.
  module Reserve
    BYTES = 0x40_0000
    SLICE = 0x8_0000

    signature [], :value, inline: true
    def self.keep
      return if State.get(State::RESERVE_LEFT) == BYTES

      whole = Pages.try_map(BYTES, 0)
      if whole == 0
        # Once the memory has run out, free pages hold all the addresses that there are.
        Pages.unmap_free
        whole = Pages.try_map(BYTES, 0)
        return if whole == 0
      end
      nil while release_slice
      State.set(State::RESERVE, whole)
      State.set(State::RESERVE_LEFT, BYTES)
    end

    # Gives whether there was one.
    signature [], :value, inline: false, checks_stack: false, allocates: false
    def self.release_slice
      return false if State.get(State::RESERVE_LEFT) == 0

      State.add(State::RESERVE_LEFT, -SLICE)
      Risc.syscall(:munmap, State.get(State::RESERVE) + State.get(State::RESERVE_LEFT), SLICE)
      true
    end
  end
end
