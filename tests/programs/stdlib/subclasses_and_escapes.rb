# A built-in class's helpers neither hide what it inherits nor clash with a subclass's own.
require "cgi/escape"
require "date"
require "erb/escape"
require "stringio"
require "strscan"

class Lexer < StringScanner
  def initialize(string)
    super
    @start = @position = @match = @string = :own
  end

  def text = matched
  def consume(pattern) = skip(/\s*/) && scan(pattern)
  def found = [@start, @position, @match, @string]
end
lexer = Lexer.new("one 2")
p lexer.consume(/\w+/), lexer.consume(/\d/), lexer.text, lexer.found, lexer.eos?
p StringIO.new("a\nb\nc\n").take(2), StringIO.new("a\nb\n").find { it.start_with?("b") }

text = "<a href='x'>é & \"y\"</a> ~*-._+%\xff"
p CGI.escapeHTML(text), CGI.escape(text), CGI.escapeURIComponent(text), ERB::Escape.html_escape(:"a<"), CGI.escapeHTML("")
p CGI.escapeHTML("<é>".encode("UTF-16LE")).encode("UTF-8"), CGI.escape("é".b).encoding
p [Date.new(999, 1, 2), Date.new(2024, 12, 31), Date.new(-1, 3, 4), Date.new(12_345, 6, 7)].map(&:to_s)
p [[1582, 10, 10], [1582, 10, 15], [2023, 2, 29], [2023, 2, 0]].map { Date.valid_civil?(*it) }
