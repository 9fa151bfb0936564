# frozen_string_literal: true

module Parfait
  # `puts` and its kin, for anything that has `write`.
  module Printing
    def self.plain?(out) = (Risc.same?(out, STDOUT) || IO === out) && Objects.stock?(out, :write)
    def self.write(out, object) = plain?(out) ? out._write_one(Runtime.to_text(object)) : out.write(object)

    # CRuby hands over the line and its end together, unless `write` takes just one argument.
    def self.write_line(out, line)
      return out._write_line(line) if plain?(out)

      entry = Dispatch.entry_for(out, :write)
      return out.write(line, "\n") unless entry && MethodObjects.written_arity(entry) == 1

      out.write(line)
      out.write("\n")
    end

    def self.puts(out, objects)
      write(out, "\n") if objects._empty?
      objects._each_own { |object| puts_one(out, object) }
      nil
    end

    def self.puts_one(out, object)
      list = String === object || !Risc.object?(object) ? nil : Convert.try_ary(object)
      return puts_list(out, list) if list

      line = Runtime.to_text(object)
      return write(out, "\n") if line._bytesize == 0

      ends_line?(line) ? write(out, line) : write_line(out, line)
    end

    def self.puts_list(out, list)
      Recursion.guard(:puts, list) do |recursive|
        recursive ? write_line(out, "[...]") : list._each_own { |object| puts_one(out, object) }
      end
    end

    def self.ends_line?(line) = line._ascii_before(10, line._bytesize) ? true : false

    def self.print(out, objects)
      objects = [$_] if objects._empty?
      first = true
      objects._each_own do |object|
        write(out, $,) unless first || $,.nil?
        write(out, object)
        first = false
      end
      write(out, $\) unless $\.nil?
      nil
    end

    def self.putc(out, character)
      text =
        String === character ? character[0, 1] : String._from_byte(Convert.to_long(character) & 0xff, Codec::BINARY)
      write(out, text)
      character
    end

    def self.printf(out, arguments)
      write(out, Formatter.render(Convert.to_str(arguments._at(0)), arguments.drop(1))) unless arguments.empty?
      nil
    end
  end
end

module Kernel
  def display(out = $stdout)
    Printing.write(out, self)
    nil
  end

  module_function

  def puts(*objects)
    out = $stdout
    return Printing.puts(out, objects) if Risc.same?(out, self) || Objects.stock?(out, :puts)

    Sends.spread(out, :puts, objects._copy)
  end

  def putc(character) = Risc.same?($stdout, self) ? Printing.putc(self, character) : $stdout.__send__(:putc, character)
  def print(*objects) = Printing.print($stdout, objects)

  def printf(*arguments)
    out = arguments.empty? || String === arguments._at(0) ? $stdout : arguments.shift
    Printing.printf(out, arguments)
  end

  def p(*objects)
    objects._each_own do |object|
      text = Inspection.of(object)
      Printing.write_line($stdout, text)
    end
    $stdout.flush if IO === $stdout && !objects.empty?
    objects._packed
  end
end

module Parfait
  Globals.define(:$stdin, STDIN)
  Globals.define(:$stdout, STDOUT)
  Globals.define(:$stderr, STDERR)
end
