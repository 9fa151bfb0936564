# frozen_string_literal: true

class Symbol
  include Comparable

  class << self
    undef new
  end

  def self._allocate = raise(TypeError, "allocator undefined for Symbol")

  def self.all_symbols
    list = []
    Symbols.each_symbol { |symbol| list._push(symbol) unless symbol._hidden_name }
    list
  end

  def ==(other) = Risc.same?(self, other)
  alias === ==

  def <=>(other) = Symbol === other ? @string._compare_text(other._string) : nil
  def casecmp(other) = Symbol === other ? @string.casecmp(other._string) : nil
  def casecmp?(other) = Symbol === other ? @string.casecmp?(other._string) : nil

  def name = @string
  def to_s = @string._chilled_copy
  alias id2name to_s

  def to_sym = self
  alias intern to_sym

  def encoding = @string.encoding
  def empty? = @string.empty?
  def length = @string.length
  alias size length

  def [](...) = @string.[](...)
  alias slice []

  def =~(other) = @string =~ other
  def match(...) = @string.match(...)
  def match?(...) = @string.match?(...)
  def start_with?(...) = @string.start_with?(...)
  def end_with?(...) = @string.end_with?(...)

  def upcase(...) = @string.upcase(...).to_sym
  def downcase(...) = @string.downcase(...).to_sym
  def capitalize(...) = @string.capitalize(...).to_sym
  def swapcase(...) = @string.swapcase(...).to_sym
  def succ = @string._succ.to_sym
  alias next succ

  def inspect
    text = Hash._word?(@string) || SymbolNames.bare?(@string) ? @string : @string._inspect
    String._buffer(text._bytesize + 1, text._encoding)._append_byte(58)._append(text)
  end
end

module Parfait
  # Which names can follow a colon without quotes.
  module SymbolNames
    OPERATORS = " [] []= + - * / % ** +@ -@ ~ ! != !~ == === =~ < <= <=> << > >= >> & | ^ ` "
    PUNCTUATION_GLOBALS = "~*$?!@/\\;,.=:<>\"&`'+0"

    def self.bare?(name)
      return false if name._bytesize == 0 || !Codec.ascii_compatible?(name._encoding)

      case name._byte(0)
      when 36 then global?(name)
      when 64 then identifier?(name, name._peek_byte(1) == 64 ? 2 : 1, "")
      else identifier?(name, 0, "?!=") || operator?(name)
      end
    end

    def self.operator?(name) = name._ascii? && !name._find_byte(32, 0) && OPERATORS.include?(" #{name} ")

    def self.global?(name)
      second = name._peek_byte(1)
      return true if name._bytesize == 2 && PUNCTUATION_GLOBALS._find_byte(second, 0)
      return name._bytesize > 2 && 2 + name._width(2) == name._bytesize && letter?(name, 2) if second == 45
      return identifier?(name, 1, "") unless Ascii.digit?(second) && second != 48

      at = 2
      at += 1 while Ascii.digit?(name._peek_byte(at))
      at == name._bytesize
    end

    def self.identifier?(name, start, endings)
      return false if Ascii.digit?(name._peek_byte(start))

      at = start
      at += name._width(at) while at < name._bytesize && letter?(name, at)
      return false if at == start

      at == name._bytesize || (at == name._bytesize - 1 && !endings._find_byte(name._byte(at), 0).nil?)
    end

    def self.letter?(name, at)
      return Ascii.word?(name._byte(at)) if name._byte(at) < 0x80

      name._encoding == Encoding._for_inspect && name._valid? && name._printable?(name._code_at(at))
    end
  end
end
