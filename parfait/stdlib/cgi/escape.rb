# frozen_string_literal: true

class CGI
  # Escaping for URLs and for HTML.
  module Escape
    ENTITIES = { "&" => "&amp;", "<" => "&lt;", ">" => "&gt;", '"' => "&quot;", "'" => "&#39;" }.freeze
    NAMED = { "amp" => "&", "lt" => "<", "gt" => ">", "quot" => '"', "apos" => "'" }.freeze
    private_constant :ENTITIES, :NAMED

    def escape(string) = Parfait::Bridge.escaped(Escape.text(string), Escape.form_table)
    def unescape(string, encoding = Encoding::UTF_8) = Escape.unpercent(string, /%\h\h|\+/n, encoding)

    def escapeURIComponent(string) = Parfait::Bridge.escaped(Escape.text(string), Escape.uri_table)
    alias escape_uri_component escapeURIComponent

    def unescapeURIComponent(string, encoding = Encoding::UTF_8) = Escape.unpercent(string, /%\h\h/n, encoding)
    alias unescape_uri_component unescapeURIComponent

    def escapeHTML(string)
      string = Escape.text(string)
      return Parfait::Bridge.escaped(string, Escape.html_table) if string.encoding.ascii_compatible?

      Escape.bytewise(string) { |bytes| Parfait::Bridge.escaped(bytes, Escape.html_table) }
    end
    alias escape_html escapeHTML
    alias h escapeHTML

    def unescapeHTML(string)
      Escape.bytewise(string) do |bytes, encoding|
        bytes.gsub(/&(?:amp|lt|gt|quot|apos|#[0-9]+|#[xX]\h+);/n) do |entity|
          NAMED[entity[1..-2]] || Escape.character(entity, encoding) || entity
        end
      end
    end
    alias unescape_html unescapeHTML

    def escapeElement(string, *elements)
      return string if (names = elements.flatten).empty?

      string.gsub(%r{</?(?:#{names.join("|")})\b[^<>]*+>?}im) { |tag| escapeHTML(tag) }
    end
    alias escape_element escapeElement

    def unescapeElement(string, *elements)
      return string if (names = elements.flatten).empty?

      string.gsub(%r{&lt;/?(?:#{names.join("|")})\b(?>[^&]+|&(?![gl]t;)\w+;)*(?:&gt;)?}im) { |tag| unescapeHTML(tag) }
    end
    alias unescape_element unescapeElement

    class << self
      def text(object) = Parfait::Convert.to_str(object)
      def html_table = @html_table ||= Array.new(256) { |byte| ENTITIES[byte.chr] }.freeze
      def form_table = @form_table ||= uri_table.map { |spelling| spelling == "%20" ? "+" : spelling }.freeze
      def uri_table = @uri_table ||= Array.new(256) { |byte| percent(byte.chr) }.freeze
      def percent(byte) = byte.count("a-zA-Z0-9._~-") == 0 ? "%#{byte.unpack1("H2").upcase}" : nil

      def unpercent(string, escapes, encoding)
        string = text(string)
        plain = string.b.gsub(escapes) { |escape| escape == "+" ? " " : escape[1, 2].hex.chr }.force_encoding(encoding)
        plain.valid_encoding? ? plain : plain.force_encoding(string.encoding)
      end

      # Gives the block the bytes of the text, in an encoding that agrees with ASCII.
      def bytewise(string, &)
        string = text(string)
        unless string.encoding.ascii_compatible?
          return bytewise(string.encode(Encoding::UTF_8), &).encode(string.encoding)
        end

        yield(string.b, string.encoding).force_encoding(string.encoding)
      end

      def character(entity, encoding)
        code = entity[2].casecmp?("x") ? entity[3..].hex : entity[2..].to_i
        return code <= 0x10ffff && [code].pack("U").b if encoding == Encoding::UTF_8

        code < (encoding == Encoding::ISO_8859_1 ? 256 : 128) && code.chr
      end
    end
  end

  include Escape
  extend Escape
end
