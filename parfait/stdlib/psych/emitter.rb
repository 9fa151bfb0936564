# frozen_string_literal: true

module Psych
  # Writes nodes as text, laid out as libyaml lays them out. `indent` is the column of a node's further lines.
  class Emitter
    include Nodes

    UNPRINTABLE = /[^\n\x20-\x7e\u0085\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/
    NOT_PLAIN = /\A(?:[#,\[\]{}&*!|>'"%@` ]|---|\.\.\.|[-?](?: |\z))|:(?: |\z)| #| \z|\n/
    LONGEST_KEY = 128

    def initialize(options)
      @step = (2..9).cover?(options[:indentation]) ? options[:indentation] : 2
      width = options[:line_width] || 0
      @width = width.negative? ? Float::INFINITY : (width > @step * 2 && width) || 80
      @header = options[:header] || options[:version]
    end

    def document(root)
      @out = @header ? +"%YAML 1.1\n" : +""
      @column = 0
      @spaced = @fresh = true
      sign("---")
      write(root, nil)
      new_line(0)
      @out << "...\n" if @open_ended
      @out
    end

    private

    def put(text)
      @out << text
      @column += text.size
      @spaced = @fresh = false
    end

    # After the signs that lead an entry, a collection may start on the same line.
    def sign(text, leading: false)
      fresh = @fresh
      put(@spaced ? text : " #{text}")
      @fresh = fresh && leading
    end

    def break_line
      @out << "\n"
      @column = 0
      @spaced = @fresh = true
    end

    def new_line(indent)
      break_line if !@fresh || @column > indent || (@column == indent && !@spaced)
      put(" " * (indent - @column))
      @spaced = @fresh = true
    end

    # `outer` is the column of the enclosing collection, or nil.
    def write(node, outer, key: false, loose: false, flow: false)
      @open_ended = false
      return sign("*#{node.anchor}#{" " if key}") if node.alias?

      sign("&#{node.anchor}") if node.anchor
      sign(tag_text(node.tag)) if node.tag
      return scalar(node, (outer || 0) + @step, key, flow) if node.scalar?
      return flow_collection(node, (outer || 0) + @step) if flow || node.children.empty? || node.style == Sequence::FLOW

      indent = outer ? outer + @step : 0
      return block_mapping(node, indent) if node.mapping?

      block_sequence(node, loose && !@fresh ? outer : indent)
    end

    def tag_text(tag) = tag.start_with?("!") ? tag : tag.dup.sub!(/\Atag:yaml\.org,2002:/, "!!") || "!<#{tag}>"

    def block_sequence(node, indent)
      node.children.each do |child|
        new_line(indent)
        sign("-", leading: true)
        write(child, indent)
      end
    end

    def block_mapping(node, indent)
      node.children.each_slice(2) do |key, value|
        new_line(indent)
        if simple?(key)
          write(key, indent, key: true)
          put(":")
        else
          sign("?", leading: true)
          write(key, indent, loose: true)
          new_line(indent)
          sign(":", leading: true)
        end
        write(value, indent, loose: true)
      end
    end

    def simple?(key)
      key.alias? || (key.scalar? ? key.value.bytesize <= LONGEST_KEY && !key.value.include?("\n") : key.children.empty?)
    end

    def flow_collection(node, indent)
      sign(node.mapping? ? "{" : "[")
      @spaced = true
      node.children.each_slice(node.mapping? ? 2 : 1).with_index do |(first, value), index|
        put(",") if index.positive?
        new_line(indent) if @column > @width
        write(first, indent, key: !value.nil?, flow: true)
        put(":") if value
        write(value, indent, flow: true) if value
      end
      put(node.mapping? ? "}" : "]")
    end

    def scalar(node, indent, key, flow)
      text = node.value
      style = style_of(node, key, flow)
      sign("!") if node.plain && style != Scalar::PLAIN && text.empty?
      case style
      when Scalar::PLAIN then text.empty? || (sign("") || wrapped(text, indent, !key))
      when Scalar::SINGLE_QUOTED then single_quoted(text, indent, !key)
      when Scalar::DOUBLE_QUOTED then double_quoted(text, indent, !key)
      else block_scalar(text, indent, style == Scalar::FOLDED)
      end
    end

    # The style that was asked for, or the next that can hold the text.
    def style_of(node, key, flow)
      text = node.value
      return Scalar::DOUBLE_QUOTED if text.match?(UNPRINTABLE)
      return Scalar::DOUBLE_QUOTED if text.include?(" \n") || node.style == Scalar::DOUBLE_QUOTED

      if node.style == Scalar::LITERAL || node.style == Scalar::FOLDED
        return key || flow || text.empty? || text.end_with?(" ") ? Scalar::DOUBLE_QUOTED : node.style
      end

      unfit = text.match?(NOT_PLAIN) || (flow && text.match?(/[,?:\[\]{}]/)) || (text.empty? && (key || flow))
      return Scalar::PLAIN if node.style == Scalar::PLAIN && !unfit

      text.include?("\n ") ? Scalar::DOUBLE_QUOTED : Scalar::SINGLE_QUOTED
    end

    # A lone space past the width becomes a line end.
    def wrapped(text, indent, breaks)
      return put(text) unless breaks && @column + text.size > @width

      text.split(/(?<=[^ ]) (?=[^ ])/).each_with_index do |word, index|
        if index.positive?
          @column > @width ? new_line(indent) : put(" ")
        end
        put(word)
      end
    end

    def single_quoted(text, indent, breaks)
      sign("'")
      text.gsub("'", "''").split(/(\n+)/).each do |part|
        next wrapped(part, indent, breaks) unless part.start_with?("\n")

        (part.size + 1).times { break_line }
        new_line(indent)
      end
      put("'")
    end

    def double_quoted(text, indent, breaks)
      sign('"')
      characters = text.chars
      characters.each_with_index do |character, index|
        inner = index.positive? && index < characters.size - 1 && characters[index - 1] != " "
        next put(escaped(character)) unless character == " " && breaks && inner && @column > @width

        new_line(indent)
        put("\\") if characters[index + 1] == " "
      end
      put('"')
    end

    def escaped(character)
      return character unless character.match?(/["\\\n\u0085\u2028\u2029]/) || character.match?(UNPRINTABLE)

      letter, width = [["x", 2], ["u", 4], ["U", 8]].find { |_, digits| character.ord < 16**digits }
      "\\#{ESCAPES.key(character) || (letter + character.ord.to_s(16).upcase.rjust(width, "0"))}"
    end

    def block_scalar(text, indent, folds)
      keeps = text == "\n" || text.end_with?("\n\n")
      ending = keeps ? "+" : ("-" unless text.end_with?("\n"))
      sign("#{folds ? ">" : "|"}#{@step if text.start_with?(" ", "\n")}#{ending}")
      break_line
      (folds ? text.gsub(/^([^ \n].*\n)(?=\n*[^ \n])/, "\\1\n") : text).each_line do |line|
        new_line(indent) unless line == "\n"
        wrapped(line.delete_suffix("\n"), indent, folds && !line.start_with?(" ")) unless line == "\n"
        break_line if line.end_with?("\n")
      end
      @open_ended = keeps
    end
  end
end
