# frozen_string_literal: true

module Psych
  ESCAPES = {
    "0" => "\0", "a" => "\a", "b" => "\b", "t" => "\t", "n" => "\n", "v" => "\v", "f" => "\f", "r" => "\r", "e" => "\e",
    '"' => '"', "\\" => "\\", "N" => "\u0085", "_" => "\u00a0", "L" => "\u2028", "P" => "\u2029"
  }.freeze
  private_constant :ESCAPES

  # The five ways to write a scalar.
  class Parser
    BLOCK_WORDS = /(?:[^\s:]+|:(?=\S)|[ \t]+(?=[^\s#:]|:\S))+/
    FLOW_WORDS = /(?:[^\s:,\[\]{}]+|:(?=[^\s,\[\]{}])|[ \t]+(?=[^\s#:,\[\]{}]|:[^\s,\[\]{}]))+/

    private

    def plain_scalar(indent)
      words = @flow ? FLOW_WORDS : BLOCK_WORDS
      return nil if marker? || @text.match?(/[,\]}#|>]|-\s/)

      value = @text.scan(words) or return nil
      while @text.match?(/[ \t]*\n/)
        before = [@text.pos, @line, @line_start]
        gap = fold
        more = !over? && (@flow || column > indent) && @text.peek_byte != 35 && @text.scan(words)
        unless more
          @text.pos, @line, @line_start = before
          break
        end
        value << gap << more
      end
      Scalar.new(value)
    end

    # One line end stands for a space, and more for one line end less.
    def fold
      line = @line
      @text.skip(/[ \t]*/)
      @text.skip(/[ \t]*/) while pass_newline
      @line - line == 1 ? " " : "\n" * (@line - line - 1)
    end

    def quoted_scalar
      start = place
      quote = @text.getch
      value = +""
      loop do
        value << @text.scan(quote == "'" ? /(?:[^'\s]+|[ \t]+(?=\S))*/ : /(?:[^"\\\s]+|[ \t]+(?=\S))*/)
        next value << "'" if quote == "'" && @text.skip("''")
        return Scalar.new(value, nil, quote == "'" ? Scalar::SINGLE_QUOTED : Scalar::DOUBLE_QUOTED) if @text.skip(quote)

        refuse("found unexpected end of stream", "while scanning a quoted scalar", start) if @text.match?(/\s*\z/)
        value << (@text.skip("\\") ? escape(start) : fold)
        refuse("found unexpected document indicator", "while scanning a quoted scalar", start) if marker?
      end
    end

    def escape(start)
      return fold.delete(" ") if @text.peek_byte == 10

      letter = @text.getch
      width = { "x" => 2, "u" => 4, "U" => 8 }[letter]
      return code_point(width, start) if width

      ESCAPES[letter] || ([" ", "/", "\t"].include?(letter) && letter) ||
        refuse("found unknown escape character", "while parsing a quoted scalar", start)
    end

    def code_point(width, start)
      digits = @text.peek(width).b
      if digits.count("0-9a-fA-F") < width
        refuse("did not find expected hexdecimal number", "while parsing a quoted scalar", start)
      end
      @text.pos += width
      digits.hex.chr(Encoding::UTF_8)
    rescue RangeError
      refuse("found invalid Unicode character escape code", "while parsing a quoted scalar", start)
    end

    def block_scalar(indent)
      start = place
      header = @text.scan(/[|>](?:[-+][1-9]?|[1-9][-+]?)?/)
      @text.skip(/[ \t]*(?:#.*)?/)
      pass_newline || @text.eos? ||
        refuse("did not find expected comment or line break", "while scanning a block scalar", start)
      step = header[/\d/]&.to_i
      text = block_lines(step ? [indent, 0].max + step : [@text.check(/(?: *\n)* */)[/ *\z/].size, indent + 1, 1].max)
      body = text.rstrip("\n")
      kept = header.include?("-") || body.empty? ? 0 : 1
      ending = text[body.size, header.include?("+") ? text.size : kept]
      if header.start_with?("|")
        Scalar.new(body + ending, nil, Scalar::LITERAL)
      else
        Scalar.new(folded(body) + ending, nil, Scalar::FOLDED)
      end
    end

    def block_lines(width)
      text = +""
      until @text.eos?
        spaces = @text.match?(/ */)
        break if spaces < width && !@text.match?(/ *$/)

        @text.pos += [spaces, width].min
        text << @text.scan(/.*/)
        text << "\n" if pass_newline
      end
      text
    end

    # The line ends around indented lines stay as they are.
    def folded(body)
      body.gsub(/^([^ \t\n].*)\n(\n*)(?=[^ \t\n])/) { Regexp.last_match.then { |m| m[1] + (m[2].empty? ? " " : m[2]) } }
    end
  end
end
