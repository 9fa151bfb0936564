# frozen_string_literal: true

module Psych
  # Reads the structure of YAML, by recursive descent. `indent` is the column of the collection that a node is in.
  class Parser
    include Nodes

    MARKER = /(?:---|\.\.\.)(?=\s|\z)/
    ENTRY = /-(?=\s|\z)/
    QUESTION = /\?(?=\s|\z)/
    COLON = /[ \t]*:(?=\s|\z)/
    NAME = /[\w-]+/
    UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/

    def initialize(yaml, filename)
      @filename = filename || (yaml.path if yaml.respond_to?(:path))
      text = yaml.respond_to?(:read) ? yaml.read : Parfait::Convert.to_str(yaml)
      text = text.encoding == Encoding::BINARY ? text.dup.force_encoding(Encoding::UTF_8) : text.encode(Encoding::UTF_8)
      @line = @line_start = 0
      refuse("invalid leading UTF-8 octet", nil, [0, 0]) unless text.valid_encoding?
      refuse("control characters are not allowed", nil, [0, 0]) if text.match?(UNPRINTABLE)
      @text = StringScanner.new(text.delete_prefix("\uFEFF").gsub(/\r\n?/, "\n"))
    end

    def each_document
      first = true
      while start_document(first)
        yield Document.new([block_node(-1, !@explicit, false)])
        first = false
      end
      self
    end

    private

    def start_document(first)
      @handles = { "!" => "!", "!!" => "tag:yaml.org,2002:" }
      skip_space
      skip_space while column.zero? && @text.skip(/\.\.\.(?=\s|\z)/)
      while column.zero? && @text.skip(/%(?:TAG +(\S+) +(\S+))?.*/)
        @handles[@text[1]] = @text[2] if @text[1]
        skip_space
      end
      return false if @text.eos?

      @explicit = marker? && @text.skip(MARKER)
      @explicit || first || refuse("did not find expected <document start>", nil, [0, 0])
    end

    def column = @text.pos - @line_start
    def place = [@line, column]
    def marker? = column.zero? && @text.match?(MARKER)
    def over? = @text.eos? || marker?
    def line_begun? = @text.string.byteslice(@line_start, column).count("^ \t").positive?
    def empty = Scalar.new(+"")

    def refuse(problem, context = nil, at = place)
      raise Psych::SyntaxError.new(@filename, at.first + 1, at.last + 1, 0, problem, context)
    end

    def pass_newline
      return false unless @text.peek_byte == 10

      @line += 1
      @line_start = @text.pos += 1
    end

    # Passes blanks, comments and line ends, and says whether there were any of the last.
    def skip_space
      line = @line
      loop do
        @text.skip(@flow || column.positive? ? /[ \t]*(?:#.*)?/ : /[ \t]*(?:#.*|$)| */)
        return line != @line unless pass_newline
      end
    end

    # `opens` says that a block collection may start on this line, and `loose` that a sequence need not be indented.
    def block_node(indent, opens, loose)
      opens = true if skip_space
      return empty if ended?(indent, loose)

      start = place
      if @text.match?(ENTRY) && (opens || misplaced("block sequence entries"))
        return located(sequence(start, indent), start)
      end
      return located(mapping(start, nil), start) if @text.match?(QUESTION) && (opens || misplaced("mapping keys"))

      properties = read_properties
      return adorned(block_node(indent, false, loose), properties) if properties && @text.match?(/[ \t]*(?:#|$)/)

      node = @text.match?(/[|>]/) ? block_scalar(indent) : inline_node(indent, properties)
      located(adorned(node, properties), start)
      return node unless @text.match?(COLON) && line_begun?

      @text.skip(/[ \t]*/)
      opens && start.first == @line ? located(mapping(start, node), start) : misplaced("mapping values")
    end

    def misplaced(what) = refuse("#{what} are not allowed in this context")

    def ended?(indent, loose)
      over? || (column <= indent && !line_begun? && !(loose && column == indent && @text.match?(ENTRY)))
    end

    def located(node, start)
      node.start_line, node.start_column = start
      node
    end

    # One that is no more indented than its mapping ends at that mapping's next key.
    def sequence(start, indent)
      node = Sequence.new
      complaint = ["did not find expected '-' indicator", "while parsing a block collection"]
      while column == start.last && !over?
        break column == indent || refuse(*complaint, start) unless @text.skip(ENTRY)

        node.children << block_node(start.last, true, false)
        next_line(start, *complaint)
      end
      node
    end

    # The first key may have been read already.
    def mapping(start, key)
      node = Mapping.new
      while key || (column == start.last && !over?)
        node.children.concat(!key && @text.skip(QUESTION) ? explicit_pair(start.last) : simple_pair(start, key))
        key = nil
        next_line(start, "did not find expected key", "while parsing a block mapping")
      end
      node
    end

    def next_line(start, problem, context)
      skip_space
      refuse("found character that cannot start any token", "while scanning for the next token") if @text.peek_byte == 9
      refuse(problem, context, start) unless over? || (column <= start.last && !line_begun?)
    end

    def explicit_pair(indent)
      key = block_node(indent, true, true)
      skip_space
      [key, column == indent && @text.skip(COLON) ? block_node(indent, true, true) : empty]
    end

    def simple_pair(start, key)
      at = place
      unless key
        if @text.match?(/#{ENTRY}|[\]},:]\s/o)
          refuse("did not find expected key", "while parsing a block mapping", start)
        end
        properties = read_properties
        key = located(adorned(inline_node(start.last, properties), properties), at)
      end
      unless at.first == @line && @text.skip(COLON)
        refuse("could not find expected ':'", "while scanning a simple key", at)
      end
      [key, block_node(start.last, false, true)]
    end

    def read_properties
      properties = nil
      while (byte = @text.peek_byte) == 38 || byte == 33
        (properties ||= {})[byte] = byte == 38 ? read_name("anchor") : read_tag
        @flow ? skip_space : @text.skip(/[ \t]*/)
      end
      properties
    end

    def read_name(kind)
      start = place
      @text.pos += 1
      @text.scan(NAME) ||
        refuse("did not find expected alphabetic or numeric character", "while scanning an #{kind}", start)
    end

    def read_tag
      start = place
      return @text[1] if @text.skip(/!<([^>]*)>/)

      @text.skip(@flow ? /(!(?:[\w-]*!)?)([^\s,\[\]{}]*)/ : /(!(?:[\w-]*!)?)(\S*)/)
      prefix = @handles[@text[1]] || refuse("found undefined tag handle", "while parsing a node", start)
      prefix + @text[2].b.gsub(/%\h\h/) { |escape| escape[1, 2].hex.chr }.force_encoding(Encoding::UTF_8)
    end

    def adorned(node, properties)
      return node unless properties

      node.anchor = properties[38] || node.anchor
      node.tag = properties[33] || node.tag
      node
    end

    def inline_node(indent, may_be_empty)
      case @text.peek_byte
      when 42 then Alias.new(read_name("alias"))
      when 91 then flow(Sequence.new, "]", "sequence") { |node| node.children << flow_element }
      when 123 then flow(Mapping.new, "}", "mapping") { |node| node.children.push(flow_key, flow_value || empty) }
      when 34, 39 then quoted_scalar
      when 37, 64, 96, 9 then refuse("found character that cannot start any token", "while scanning for the next token")
      else plain_scalar(indent) || (may_be_empty ? empty : missing_node)
      end
    end

    def missing_node
      refuse("did not find expected node content", "while parsing a #{@flow ? "flow" : "block"} node", place_of_gap)
    end

    def place_of_gap = @text.eos? && column.positive? ? [@line + 1, 0] : place

    def flow(node, closer, kind)
      start = place
      outer = @flow
      @flow = true
      @text.pos += 1
      node.style = Sequence::FLOW
      until closed?(closer)
        yield node
        skip_space
        next if @text.skip(",") || @text.match?(closer)

        refuse("did not find expected ',' or '#{closer}'", "while parsing a flow #{kind}", start)
      end
      @flow = outer
      node
    end

    def closed?(closer)
      skip_space
      @text.skip(closer)
    end

    def flow_node(may_be_empty)
      skip_space
      start = place
      properties = read_properties
      located(adorned(inline_node(-1, may_be_empty || properties), properties), start)
    end

    def flow_key = flow_node(@text.skip(QUESTION))

    def flow_value
      skip_space
      @text.skip(":") && flow_node(true)
    end

    # A pair in a sequence is a mapping of its own.
    def flow_element
      explicit = @text.match?(QUESTION)
      key = flow_key
      value = flow_value || (explicit && empty)
      value ? Mapping.new([key, value]) : key
    end
  end
end
