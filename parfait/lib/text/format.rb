# frozen_string_literal: true

module Kernel
  module_function

  def sprintf(template = Risc.unset, *arguments)
    raise ArgumentError, "too few arguments" if Risc.unset?(template)

    Formatter.render(Convert.to_str(template), arguments)
  end

  def format(template = Risc.unset, *arguments)
    raise ArgumentError, "too few arguments" if Risc.unset?(template)

    Formatter.render(Convert.to_str(template), arguments)
  end
end

class String
  def %(other) = Formatter.render(self, Array === other ? other : Formatter.arguments_from(other))
end

module Parfait
  # Reads a `format` template and picks its arguments. As a FormatField, it writes each value.
  class Formatter < FormatField
    # addressing is how arguments have been picked so far: nil, :unnumbered, :numbered or :named.
    slots :template, :template_at, :format_arguments, :arguments_taken, :addressing, :picked, :has_picked, :picked_name

    def self.render(template, arguments) = Risc.instantiate(Formatter)._render(template, arguments)
    def self.arguments_from(other) = (!Risc.small?(other) && !(String === other) && Convert.try_ary(other)) || [other]

    def _render(template, arguments)
      @template = Texts.copy(template._ascii ? template : template._check_ascii_compatible)
      @template._ascii?
      @format_arguments = arguments
      @arguments_taken = @template_at = 0
      @formatted = String._buffer(template._bytesize + 32, template._encoding)
      while (@template_at = copy_text) < @template._bytesize
        @template_at += 1
        raise ArgumentError, "incomplete format specifier; use %% (double %) instead" if peek < 0

        directive
      end
      @formatted
    end

    # Copies up to the next directive, and answers where that is.
    def copy_text
      from = ByteRuns.at(@template._bytes, @template_at)
      left = Risc.untag(@template._bytesize) - Risc.untag(@template_at)
      length = ByteRuns.find_byte_inline(from, left, 37)
      length = left if length < 0
      if @template._ascii && @formatted._ascii
        Texts.append(@formatted, from, length)
      elsif length > 0
        @formatted._append(@template._part(@template_at, Risc.tag(length)))
      end
      Risc.tag(Risc.untag(@template_at) + length)
    end

    def peek = @template._peek_byte(@template_at)

    def directive
      reset
      @has_picked = @picked_name = nil
      while true
        letter = peek
        next width_or_position if letter > 48 && letter <= 57

        @template_at += 1
        case letter
        when 100, 105, 117 then return integer(argument, 10, false) # d i u
        when 115 then return text(text_of(argument)) # s
        when 102, 101, 69, 103, 71, 97, 65 then return real(argument, letter) # f e E g G a A
        when 45 then flag(LEFT)
        when 48 then flag(ZEROS)
        when 43 then flag(PLUS)
        when 32 then flag(SPACE)
        when 35 then flag(ALTERNATE)
        when 46 then precision
        when 42 then take_width(starred)
        when 120, 88 then return integer(argument, 16, letter == 88) # x X
        when 111 then return integer(argument, 8, false) # o
        when 98, 66 then return integer(argument, 2, letter == 66) # b B
        when 112 then return text(Inspection.of(argument)) # p
        when 99 then return character(argument) # c
        when 60 then pick_named(62)
        when 123 then return text(text_of(pick_named(125)))
        when 37 then return percent
        else raise ArgumentError, "malformed format string#{" - %#{letter.chr}" if Ascii.printable?(letter)}"
        end
      end
    end

    def text_of(value) = String === value ? value : "#{value}"

    def read_number(what)
      value = Risc.word(0)
      while Risc.below?(digit = Risc.untag(peek) - 48, Risc.word(10))
        raise ArgumentError, "#{what} too big" if value >= FormatField::WIDEST / 10

        value = (value * 10) + digit
        @template_at = Risc.tag(Risc.untag(@template_at) + 1)
      end
      raise ArgumentError, "malformed format string - %*[0-9]" if peek < 0

      Risc.tag(value)
    end

    def width_or_position
      value = read_number("width")
      return take_width(value) unless peek == 36
      raise ArgumentError, "value given twice - #{value}$" if @has_picked

      @template_at += 1
      pick(numbered(value))
    end

    def precision
      expect_precision
      return take_precision(read_number("precision")) unless peek == 42

      @template_at += 1
      take_precision(starred)
    end

    # The Integer that `*` or `*2$` stands for.
    def starred
      start = @template_at
      position = read_number("width")
      by_position = peek == 36
      @template_at = by_position ? @template_at + 1 : start
      Convert.to_index(by_position ? numbered(position) : unnumbered)
    end

    def pick(value)
      @has_picked = true
      @picked = value
    end

    def argument = @has_picked ? @picked : unnumbered

    def unnumbered
      if @addressing && !Risc.same?(@addressing, :unnumbered)
        raise ArgumentError, "unnumbered(#{@arguments_taken + 1}) mixed with #{@addressing}"
      end

      @addressing = :unnumbered
      nth(@arguments_taken += 1)
    end

    def numbered(position)
      if @addressing && @addressing != :numbered
        raise ArgumentError, "numbered(#{position}) after #{earlier_addressing}"
      end
      raise ArgumentError, "invalid index - #{position}$" if position < 1

      @addressing = :numbered
      nth(position)
    end

    def earlier_addressing = @addressing == :unnumbered ? "unnumbered(#{@arguments_taken})" : @addressing

    def nth(position)
      raise ArgumentError, "too few arguments" if position > @format_arguments._size

      @format_arguments._at(position - 1)
    end

    def pick_named(closer)
      stop = @template._find_byte(closer, @template_at) or raise ArgumentError, "malformed name - unmatched parenthesis"
      name = @template._part(@template_at, stop - @template_at)
      @template_at = stop + 1
      raise ArgumentError, "named#{shown(name, closer)} after named <#{@picked_name}>" if @picked_name
      if @addressing && !Risc.same?(@addressing, :named)
        raise ArgumentError, "named#{shown(name, closer)} after #{earlier_addressing}"
      end

      @addressing = :named
      @picked_name = name.to_sym
      pick(named(@picked_name, closer))
    end

    def shown(name, closer) = closer == 62 ? "<#{name}>" : "{#{name}}"

    def named(key, closer)
      table = @format_arguments._size == 1 ? Convert.try_hash(@format_arguments._at(0)) : nil
      raise ArgumentError, "one hash required" unless table

      value = table[key]
      return value if !value.nil? || table.key?(key)

      raise KeyError.new("key#{shown(key, closer)} not found", receiver: table, key:)
    end
  end
end
