# frozen_string_literal: true

module Parfait
  # What `ffi` in `parfait/stdlib` needs and plain Ruby cannot say. Addresses, offsets and numbers are Integers, and
  # nothing is checked.
  module Native
    def self.word_bytes = Risc::WORD_BYTES
    def self.largest_offset = Risc::SMALL_MAX
    def self.frame_doubles = Risc::FRAME_DOUBLES
    def self.frame_stacked = Risc::FRAME_STACKED

    def self.call_with(function, frame, stacked)
      Foreign.start
      Foreign.call_with(Integers.to_word(function), Integers.to_word(frame), Risc.untag(stacked))
    end

    def self.set_errno(number) = Foreign.errno = Convert.to_int32(number)
    def self.define_on(mod, name, body) = Methods.define_from_proc(Classes.singleton_of(mod), name, body, :public)

    # Sends a name that a program gives. The linker knows `ffi`'s two methods that do.
    def self.access(memory, name, arguments) = Sends.spread(memory, name.to_sym, arguments)

    def self.within?(offset, last) = Risc.small?(offset) && Risc.small?(last) && offset >= 0 && offset <= last
    def self.uint32(value) = Risc.small?(value) && Risc::WORD_BITS == 32 ? value : System.unsigned(value)
    def self.bits_of(object) = Integers.from_unsigned(Risc.bits(object))
    def self.immediate?(object) = !Risc.object?(object)

    # Whether these are the bits of a small Integer, `nil`, `true` or `false`.
    def self.immediate_bits?(bits)
      value = from_bits(bits)
      Risc.small?(value) || value.nil? || Risc.same?(value, true) || Risc.same?(value, false)
    end

    def self.from_bits(bits) = Risc.from_bits(Integers.to_word(bits))

    # Zeroed memory that never moves, as a String.
    def self.allocate(size) = String._from_bytes(Bytes.make(size), size, Codec::BINARY)
    def self.address_of(memory) = Integers.from_unsigned(Risc.address(memory._bytes))
    def self.terminated(string) = Integers.from_unsigned(Foreign.terminated(string))

    # The same, for C to write to.
    def self.writable(string)
      string._reserve(0)._ascii = nil
      terminated(string)
    end

    def self.get_i8(address, offset) = Risc.tag(Foreign.signed(Risc.peek_u8(Foreign.at(address, offset)), 8))
    def self.get_u8(address, offset) = Risc.tag(Risc.peek_u8(Foreign.at(address, offset)))
    def self.get_i16(address, offset) = Risc.tag(Foreign.signed(Risc.peek_u16(Foreign.at(address, offset)), 16))
    def self.get_u16(address, offset) = Risc.tag(Risc.peek_u16(Foreign.at(address, offset)))
    def self.get_u32(address, offset) = Integers.from_unsigned(Risc.peek_u32(Foreign.at(address, offset)))
    def self.get_word(address, offset) = Integers.from_unsigned(Risc.peek_word(Foreign.at(address, offset)))
    def self.get_float(address, offset) = FloatBits.to_single(get_u32(address, offset))

    def self.get_i32(address, offset)
      Integers.from_word(Foreign.signed(Risc.peek_u32(Foreign.at(address, offset)), 32))
    end

    def self.get_i64(address, offset)
      at = Foreign.at(address, offset)
      Integers.from_halves(Risc.peek_u32(at, 4), Risc.peek_u32(at))
    end

    def self.get_u64(address, offset)
      at = Foreign.at(address, offset)
      Integers.from_unsigned_halves(Risc.peek_u32(at, 4), Risc.peek_u32(at))
    end

    # By halves, since the double may not be aligned.
    def self.get_double(address, offset)
      at = Foreign.at(address, offset)
      Risc.box(Risc.join_halves(Risc.peek_u32(at, 4), Risc.peek_u32(at)))
    end

    # These store the lowest bits.
    def self.put8(address, offset, number) = Risc.poke_u8(Foreign.at(address, offset), 0, Integers.to_word(number))
    def self.put16(address, offset, number) = Risc.poke_u16(Foreign.at(address, offset), 0, Integers.to_word(number))
    def self.put32(address, offset, number) = Risc.poke_u32(Foreign.at(address, offset), 0, Integers.to_word(number))
    def self.put_word(address, offset, bits) = Risc.poke_word(Foreign.at(address, offset), 0, Integers.to_word(bits))
    def self.put_float(address, offset, float) = put32(address, offset, FloatBits.of_single(float))

    def self.put64(address, offset, number)
      put_word(address, offset, number)
      Risc.poke_word(Foreign.at(address, offset), 4, Integers.to_high_word(number)) if Risc::WORD_BITS == 32
    end

    def self.put_double(address, offset, float)
      at = Foreign.at(address, offset)
      Risc.poke_u32(at, 0, Risc.low_half(Risc.unbox(float)))
      Risc.poke_u32(at, 4, Risc.high_half(Risc.unbox(float)))
    end

    def self.get_bytes(address, offset, length) = Foreign.binary(Foreign.at(address, offset), Risc.untag(length))
    def self.get_text(address, offset, most) = Foreign.text(Foreign.at(address, offset), Risc.untag(most))

    def self.put_bytes(address, offset, string, index, length)
      ByteRuns.move(Foreign.at(address, offset), ByteRuns.at(string._bytes, index), Risc.untag(length))
      nil
    end

    def self.move(to, to_offset, from, from_offset, length)
      ByteRuns.move(Foreign.at(to, to_offset), Foreign.at(from, from_offset), Risc.untag(length))
      nil
    end

    def self.clear(address, length)
      ByteRuns.fill(Foreign.at(address, 0), 0, Risc.untag(length))
      nil
    end
  end
end
