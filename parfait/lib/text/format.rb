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
  def %(other) = Formatter.render(self, Convert.try_ary(other) || [other])
end

module Parfait
  # Reads a `format` template and picks its arguments. FormatField writes each value.
  class Formatter
    # addressing is how arguments have been picked so far: nil, :unnumbered, :numbered or :named.
    slots :template, :template_at, :format_arguments, :arguments_taken, :addressing, :picked, :has_picked, :picked_name,
          :field

    def self.render(template, arguments) = Risc.instantiate(Formatter).run(template, arguments)

    def run(template, arguments)
      @template = template._check_ascii_compatible._snapshot
      @template._ascii?
      @format_arguments = arguments
      @arguments_taken = @template_at = 0
      out = String._buffer(template._bytesize + 32, template._encoding)
      @field = Risc.instantiate(FormatField).attach(out)
      while (percent = @template._find_byte(37, @template_at))
        copy_text(out, percent)
        @template_at = percent + 1
        raise ArgumentError, "incomplete format specifier; use %% (double %) instead" if peek < 0

        directive
      end
      copy_text(out, @template._bytesize)
    end

    def copy_text(out, stop)
      length = stop - @template_at
      return out if length == 0

      return out._append_part(@template, @template_at, length) if @template._ascii

      out._append(@template._part(@template_at, length))
    end

    def peek = @template._peek_byte(@template_at)

    def directive
      field = @field.reset
      @has_picked = @picked_name = nil
      while true
        letter = peek
        @template_at += 1
        case letter
        when 100, 105, 117 then return field.integer(argument, 10, false) # d i u
        when 115 then return field.text("#{argument}") # s
        when 102, 101, 69, 103, 71, 97, 65 then return field.real(argument, letter) # f e E g G a A
        when 45 then field.flag(FormatField::LEFT)
        when 48 then field.flag(FormatField::ZEROS)
        when 43 then field.flag(FormatField::PLUS)
        when 32 then field.flag(FormatField::SPACE)
        when 35 then field.flag(FormatField::ALTERNATE)
        when 49, 50, 51, 52, 53, 54, 55, 56, 57 then width_or_position
        when 46 then precision
        when 42 then field.take_width(starred)
        when 120, 88 then return field.integer(argument, 16, letter == 88) # x X
        when 111 then return field.integer(argument, 8, false) # o
        when 98, 66 then return field.integer(argument, 2, letter == 66) # b B
        when 112 then return field.text(Inspection.of(argument)) # p
        when 99 then return field.character(argument) # c
        when 60 then pick_named("<", 62)
        when 123 then return field.text("#{pick_named("{", 125)}")
        when 37 then return field.percent
        else raise ArgumentError, "malformed format string#{" - %#{letter.chr}" if Ascii.printable?(letter)}"
        end
      end
    end

    def number(what)
      value = 0
      while Ascii.digit?(peek)
        value = (value * 10) + peek - 48
        raise ArgumentError, "#{what} too big" unless Risc.small?(value)

        @template_at += 1
      end
      raise ArgumentError, "malformed format string - %*[0-9]" if peek < 0

      value
    end

    def width_or_position
      @template_at -= 1
      value = number("width")
      return @field.take_width(value) unless peek == 36
      raise ArgumentError, "value given twice - #{value}$" if @has_picked

      @template_at += 1
      pick(numbered(value))
    end

    def precision
      @field.expect_precision
      return @field.take_precision(number("precision")) unless peek == 42

      @template_at += 1
      @field.take_precision(starred)
    end

    # The Integer that `*` or `*2$` stands for.
    def starred
      start = @template_at
      position = number("width")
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
      if @addressing && @addressing != :unnumbered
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
      raise ArgumentError, "too few arguments" if position > @format_arguments.size

      @format_arguments._at(position - 1)
    end

    def pick_named(opener, closer)
      stop = @template._find_byte(closer, @template_at) or raise ArgumentError, "malformed name - unmatched parenthesis"
      name = @template._part(@template_at, stop - @template_at)
      shown = "#{opener}#{name}#{closer.chr}"
      @template_at = stop + 1
      raise ArgumentError, "named#{shown} after named <#{@picked_name}>" if @picked_name
      raise ArgumentError, "named#{shown} after #{earlier_addressing}" if @addressing && @addressing != :named

      @addressing = :named
      @picked_name = name.to_sym
      pick(named(@picked_name, shown))
    end

    def named(key, shown)
      table = @format_arguments.size == 1 ? Convert.try_hash(@format_arguments._at(0)) : nil
      raise ArgumentError, "one hash required" unless table

      value = table[key]
      raise KeyError.new("key#{shown} not found", receiver: table, key:) if value.nil? && !table.key?(key)

      value
    end
  end
end
