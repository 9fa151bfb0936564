# frozen_string_literal: true

module Parfait
  # Decides whether the methods that the compiler wrote for an `attach_function` may replace those that it defined.
  module Shortcuts
    # A Cell's value follows its Type.
    CONTENTS = 1

    def self.define(mod, name, body)
      [Classes.singleton_of(mod), mod].map { |owner| Methods.define_from_proc(owner, name, body, :public) }
    end

    def self.attach(mod, name, function, body)
      @function = function
      @entries = define(mod, name, body)
    end

    # A program may wrap `attach_function`, or watch for new methods.
    def self.take(mod, name)
      entries = @entries
      @entries = nil
      return unless entries && Module === mod
      return unless Objects.stock?(mod, :method_added) && Objects.stock?(mod, :singleton_method_added)

      own = [Classes.singleton_of(mod), mod].map { |owner| Methods.own(owner, name) }
      @function if Risc.same?(own._at(0), entries._at(0)) && Risc.same?(own._at(1), entries._at(1))
    end
  end

  # The steps of a shortcut. The compiler lets those that start with `c_` take and give words and doubles.
  module Runtime
    def self.shortcut?(mod, name, guess, address_cell, function_cell)
      function = Shortcuts.take(mod, name)
      return false unless function && Risc.unset?(Risc.load_slot(function_cell, Shortcuts::CONTENTS))

      address = function.__send__(:__direct_address, guess)
      return false unless address

      Risc.store_slot(function_cell, Shortcuts::CONTENTS, function)
      Risc.poke_word(Risc.bits(address_cell), Risc::WORD_BYTES, Integers.to_word(address))
      true
    end

    def self.finish_shortcut(mod, name) = Methods.set_visibility(mod, Methods.own(mod, name), :public)

    signature %i[value], :word, inline: true
    def self.c_address(cell) = Risc.peek_word(Risc.bits(cell), Risc::WORD_BYTES)

    def self.c_detour(cell, arguments)
      Risc.cold
      Risc.load_slot(cell, Shortcuts::CONTENTS).__send__(:__invoke, arguments, nil)
    end

    def self.c_count?(arguments, count) = Risc.same?(arguments._size, count)
    def self.c_argument(arguments, index) = arguments._at(index)

    signature %i[value], :value, inline: true
    def self.c_keep(object) = Risc.poke_value(Risc.state, Risc::SCRATCH_OFFSET, object)

    signature %i[value word], :value, inline: true
    def self.c_signed?(value, bits) = Risc.small?(value) && Foreign.signed(Risc.untag(value), bits) == Risc.untag(value)

    def self.c_i8?(value) = c_signed?(value, 8)
    def self.c_i16?(value) = c_signed?(value, 16)
    def self.c_i32?(value) = Risc::WORD_BITS == 32 ? Risc.small?(value) : c_signed?(value, 32)
    def self.c_iword?(value) = Risc.small?(value)
    def self.c_u8?(value) = Risc.small?(value) && Risc.small_below?(value, 0x100)
    def self.c_u16?(value) = Risc.small?(value) && Risc.small_below?(value, 0x1_0000)
    def self.c_u32?(value) = c_uword?(value) && Risc.untag(value) >> 16 >> 16 == 0
    def self.c_uword?(value) = Risc.small?(value) && Risc.untag(value) >= 0
    def self.c_bool?(value) = Risc.same?(value, true) || Risc.same?(value, false)
    def self.c_double?(value) = Risc.float?(value)
    def self.c_string?(value) = String === value && !value._find_byte(0, 0)

    signature %i[value], :word, inline: true
    def self.c_pass_integer(number) = Risc.untag(number)

    signature %i[value], :word, inline: true
    def self.c_pass_bool(truth) = truth ? Risc.word(1) : Risc.word(0)

    signature %i[value], :double, inline: true
    def self.c_pass_double(float) = Risc.unbox(float)

    signature %i[value], :word, inline: true
    def self.c_pass_pointer(address) = Integers.to_word(address)

    signature %i[value], :word, inline: true
    def self.c_pass_string(string) = Foreign.terminated(string)

    signature %i[word], :value, inline: true
    def self.c_take_void(_nothing) = Foreign.after_call

    signature %i[word], :value, inline: true
    def self.c_take_iword(word)
      Foreign.after_call
      return Risc.tag(word) if word << 1 >> 1 == word

      Risc.cold
      Integers.from_word(word)
    end

    signature %i[word], :value, inline: true
    def self.c_take_uword(word)
      Foreign.after_call
      Risc.below?(Risc.word(Risc::SMALL_MAX), word) ? Integers.from_unsigned(word) : Risc.tag(word)
    end

    signature %i[word], :value, inline: true
    def self.c_take_small(word)
      Foreign.after_call
      Risc.tag(word)
    end

    signature %i[word], :value, inline: true
    def self.c_take_i8(word) = c_take_small(Foreign.signed(word, 8))

    signature %i[word], :value, inline: true
    def self.c_take_i16(word) = c_take_small(Foreign.signed(word, 16))

    signature %i[word], :value, inline: true
    def self.c_take_i32(word) = Risc::WORD_BITS == 32 ? c_take_iword(word) : c_take_small(Foreign.signed(word, 32))

    signature %i[word], :value, inline: true
    def self.c_take_u8(word) = c_take_small(word & 0xff)

    signature %i[word], :value, inline: true
    def self.c_take_u16(word) = c_take_small(word & 0xffff)

    signature %i[word], :value, inline: true
    def self.c_take_u32(word) = Risc::WORD_BITS == 32 ? c_take_uword(word) : c_take_small(word & 0xffff_ffff)

    signature %i[word], :value, inline: true
    def self.c_take_bool(word)
      Foreign.after_call
      word & 0xff != 0
    end

    signature %i[double], :value, inline: true
    def self.c_take_double(double)
      Foreign.after_call
      Risc.box(double)
    end

    signature %i[word], :value, inline: true
    def self.c_take_string(address)
      Foreign.after_call
      address == 0 ? nil : Foreign.text(address, -1)
    end
  end
end
