# frozen_string_literal: true

module Kernel
  module_function

  def sprintf(template = Risc.unset, *arguments)
    raise ArgumentError, "too few arguments" if Risc.unset?(template)

    Formatter.render(Convert.to_str(template), arguments)
  end

  # As an alias, it would have the other's name in backtraces.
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
    def self.arguments_from(other) = (!Comparison.leaf?(other) && Convert.try_ary(other)) || [other]

    def _render(template, arguments)
      template._check_ascii_compatible._ascii? unless template._ascii
      @template = Risc.frozen?(template) ? template : Texts.copy(template)
      @format_arguments = arguments
      @arguments_taken = @template_at = 0
      @formatted = Texts.make(SharedBytes.room_for(template._bytesize + 32), 0, template._encoding, true, true)
      Formatter.usual_directive(self) || directive while Formatter.copy_text(self)
      complain_of_unused if Risc.small_less?(@arguments_taken, arguments._size)
      @formatted
    end

    # Copies the text up to the next directive and passes its `%`. Answers false if there is none.
    signature %i[value], :value, inline: true
    def self.copy_text(formatter)
      template = formatter._template
      at = Risc.untag(formatter._template_at)
      from = Risc.address(template._bytes) + at
      left = Risc.untag(template._bytesize) - at
      length = Risc.word(0)
      length += 1 while length < left && Risc.peek_u8(from + length) != 37
      if length > 0 && template._ascii && formatter._formatted._ascii
        Texts.append(formatter._formatted, from, length)
      elsif length > 0
        formatter._formatted._append(template._part(Risc.tag(at), Risc.tag(length)))
      end
      formatter._template_at = Risc.tag(at + length + 1)
      length < left
    end

    # Writes an argument by a directive such as `%d`, `%-8s`, `%+06.2f` or `%<name>s`, and answers false for any other.
    signature %i[value], :value, inline: true
    def self.usual_directive(formatter)
      template = formatter._template
      name = at = ByteRuns.at(template._bytes, formatter._template_at)
      last = ByteRuns.at(template._bytes, template._bytesize) - 1
      return false if last - at < 0

      if Risc.peek_u8(at) == 60
        at += 1 while at != last && Risc.peek_u8(at) != 62
        return false if at == last

        at += 1
      end
      named = at != name
      flags = Risc.word(0)
      while at != last && (flag = usual_flag(Risc.peek_u8(at))) != 0
        flags |= flag
        at += 1
      end
      width = Risc.word(0)
      while at != last && width < 1000 && Risc.below?(Risc.peek_u8(at) - 48, Risc.word(10))
        width = (width * 10) + Risc.peek_u8(at) - 48
        at += 1
      end
      formatter._field_precision = nil
      if last - at >= 2 && Risc.peek_u8(at) == 46 && Risc.below?(Risc.peek_u8(at, 1) - 48, Risc.word(10))
        formatter._field_precision = Risc.tag(Risc.peek_u8(at, 1) - 48)
        flags |= STOP
        at += 2
      end
      letter = Risc.peek_u8(at)
      return false unless letter == 100 || letter == 115 || letter == 102 || letter == 120

      formatter._field_flags = Risc.tag(flags)
      formatter._field_width = width == 0 ? nil : Risc.tag(width)
      value = named ? formatter._leading_name : usual_argument(formatter)
      formatter._template_at = Risc.tag(at + 1 - Risc.address(template._bytes))
      if letter == 115 then formatter._write_text(formatter._field_text(value))
      elsif letter == 102 then formatter._write_real(value, 102)
      else formatter._write_integer(value, letter == 100 ? 10 : 16, false)
      end
      true
    end

    signature %i[word], :word, inline: true
    def self.usual_flag(byte)
      return Risc.word(0) if byte > 48
      return Risc.word(ZEROS) if byte == 48
      return Risc.word(LEFT) if byte == 45

      byte == 43 ? Risc.word(PLUS) : Risc.word(0)
    end

    signature %i[value], :value, inline: true
    def self.usual_argument(formatter)
      taken = formatter._arguments_taken
      arguments = formatter._format_arguments
      usual = formatter._addressing.nil? || Risc.same?(formatter._addressing, :unnumbered)
      return formatter._unnumbered unless usual && Risc.small_less?(taken, arguments._size)

      formatter._addressing = :unnumbered
      formatter._arguments_taken = Risc.tag(Risc.untag(taken) + 1)
      arguments._at(taken)
    end

    def _leading_name
      @picked_name = nil
      @template_at += 1
      pick_named(62)
    end

    def complain_of_unused
      return if @addressing == :numbered || (@format_arguments._size == 1 && Hash === @format_arguments._at(0))
      raise ArgumentError, "too many arguments for format string" if $DEBUG

      Errors.warning("too many arguments for format string") if $VERBOSE
    end

    def peek = @template._peek_byte(@template_at)

    def directive
      raise ArgumentError, "incomplete format specifier; use %% (double %) instead" if peek < 0

      reset
      @has_picked = @picked_name = nil
      while true
        letter = peek
        next width_or_position if letter > 48 && letter <= 57

        @template_at += 1
        case letter
        when 100, 105, 117 then return _write_integer(argument, 10, false) # d i u
        when 115 then return _write_text(_field_text(argument)) # s
        when 102, 101, 69, 103, 71, 97, 65 then return _write_real(argument, letter) # f e E g G a A
        when 45 then flag(LEFT)
        when 48 then flag(ZEROS)
        when 43 then flag(PLUS)
        when 32 then flag(SPACE)
        when 35 then flag(ALTERNATE)
        when 46 then precision
        when 42 then take_width(starred)
        when 120, 88 then return _write_integer(argument, 16, letter == 88) # x X
        when 111 then return _write_integer(argument, 8, false) # o
        when 98, 66 then return _write_integer(argument, 2, letter == 66) # b B
        when 112 then return _write_text(Inspection.of(argument)) # p
        when 99 then return character(argument) # c
        when 60 then pick_named(62)
        when 123 then return _write_text(_field_text(pick_named(125)))
        when 37 then return percent
        else raise ArgumentError, "malformed format string#{" - %#{letter.chr}" if Ascii.printable?(letter)}"
        end
      end
    end

    def _field_text(value) = String === value ? value : "#{value}"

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
      Convert.to_index(by_position ? numbered(position) : _unnumbered)
    end

    def pick(value)
      @has_picked = true
      @picked = value
    end

    def argument = @has_picked ? @picked : _unnumbered

    def _unnumbered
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
      raise ArgumentError, "named#{shown(name, closer)} after <#{@picked_name}>" if @picked_name
      if @addressing && !Risc.same?(@addressing, :named)
        raise ArgumentError, "named#{shown(name, closer)} after #{earlier_addressing}"
      end

      @addressing = :named
      @picked_name = name._ascii ? Symbols.intern(name) : name.to_sym
      pick(named(@picked_name, closer))
    end

    def shown(name, closer) = closer == 62 ? "<#{name}>" : "{#{name}}"

    def named(key, closer)
      table = @format_arguments._size == 1 ? Convert.try_hash(@format_arguments._at(0)) : nil
      raise ArgumentError, "one hash required" unless table

      entry = table._entry(key)
      value = entry ? table._value_at(entry) : table._default_for(key)
      return value if entry || !value.nil?

      raise KeyError.new("key#{shown(key, closer)} not found", receiver: table, key:)
    end
  end
end
