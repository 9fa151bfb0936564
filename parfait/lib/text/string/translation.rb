# frozen_string_literal: true

# The methods that take lists of characters such as "a-z" and "^aeiou".
class String
  def count(selector = Risc.unset, *others)
    Errors.arity(0, 1, nil) if Risc.unset?(selector)
    selector = Convert.to_str(selector)
    return _count_byte(selector._byte(0)) if others.size == 0 && _finds_as_byte?(selector)

    chosen = CharSelection.new(self, [selector, *others])
    total = 0
    _each_listed_code { |code, _, _| total += 1 if chosen.include?(code) }
    total
  end

  def delete(*selectors)
    Errors.arity(0, 1, nil) if selectors.size == 0
    chosen = CharSelection.new(self, selectors)
    _keep_codes { |code| !chosen.include?(code) }
  end

  def squeeze(*selectors)
    chosen = selectors.size == 0 ? nil : CharSelection.new(self, selectors)
    previous = -1
    _keep_codes do |code|
      repeated = code == previous
      previous = code
      !repeated || (chosen && !chosen.include?(code))
    end
  end

  def tr(from, to) = _translate(Convert.to_str(from), Convert.to_str(to), false)
  def tr_s(from, to) = _translate(Convert.to_str(from), Convert.to_str(to), true)

  def delete!(...) = _take_if_changed(delete(...))
  def squeeze!(...) = _take_if_changed(squeeze(...))
  def tr!(from, to) = _take_if_changed(tr(from, to))
  def tr_s!(from, to) = _take_if_changed(tr_s(from, to))

  # Whether a String is one ASCII character whose byte can mean nothing else here.
  def _finds_as_byte?(other) = other._bytesize == 1 && other._ascii? && (@encoding <= Codec::US_ASCII || _ascii?)

  def _count_byte(byte)
    total = Risc.word(0)
    index = Risc.untag(@bytesize)
    while index > 0
      index -= 1
      total += 1 if Risc.load_u8(@bytes, index) == Risc.untag(byte)
    end
    Risc.tag(total)
  end

  def _each_listed_code
    bytewise = _single_bytes?
    _each_width { |at, width| yield bytewise || (width == 1 && _byte(at) < 0x80) ? _byte(at) : _code_at(at), at, width }
  end

  def _keep_codes
    out = String._buffer(@bytesize, @encoding)
    _each_listed_code do |code, at, width|
      next unless yield code

      width == 1 ? out._append_byte(_byte(at)) : out._append_part(self, at, width)
    end
    out
  end

  def _translate(from, to, squeezing)
    return _unfrozen_copy if @bytesize == 0
    return delete(from) if to._bytesize == 0
    if !squeezing && _finds_as_byte?(from) && _finds_as_byte?(to) && _valid?
      return _swap_byte(from._byte(0), to._byte(0))
    end

    encoding = _encoding_with(from) == _encoding_with(to) ? _encoding_with(to) : from._encoding_with(to)
    translation = Translation.new(from, to)
    out = String._buffer(@bytesize, encoding)
    previous = nil
    _each_listed_code do |code, at, width|
      mapped = translation.map(code)
      if mapped.nil? then width == 1 ? out._append_byte(_byte(at)) : out._append_part(self, at, width)
      elsif !squeezing || mapped != previous then Codec.append(out, mapped) || out._append_code(mapped)
      end
      previous = mapped
    end
    out._ascii? && Codec.ascii_compatible?(@encoding) ? out._relabel(@encoding) : out
  end

  def _swap_byte(from, to)
    at = _find_byte(from, 0)
    copy = _unfrozen_copy
    copy._reserve(0) if at
    while at
      copy._put_byte(at, to)
      at = _find_byte(from, at + 1)
    end
    copy
  end
end

module Parfait
  # One list of characters, as the first and last code of each of its ranges.
  class CharList
    slots :bounds, :negated

    def initialize(text, may_negate)
      codes = text.codepoints
      @negated = may_negate && codes.size > 1 && codes._at(0) == 94
      @bounds = []
      index = @negated ? 1 : 0
      while index < codes.size
        following = codes[index + 1]
        index += 1 if codes._at(index) == 92 && (following == 45 || following == 92 || following == 94)
        first = codes._at(index)
        index += 2 if index + 2 < codes.size && codes._at(index + 1) == 45
        add(first, codes._at(index))
        index += 1
      end
    end

    def add(first, last)
      if first > last
        shown = first < 0x80 ? " \"#{first.chr}-#{last.chr}\"" : ""
        raise ArgumentError, "invalid range#{shown} in string transliteration"
      end
      @bounds._push(first)
      @bounds._push(last)
    end

    def include?(code) = position(code).nil? == @negated
    def last = @bounds._at(@bounds.size - 1)

    # Where the code last stands in the list written out in full, or nil.
    def position(code)
      found = nil
      passed = index = 0
      while index < @bounds.size
        first = @bounds._at(index)
        last = @bounds._at(index + 1)
        found = passed + code - first if code >= first && code <= last
        passed += last - first + 1
        index += 2
      end
      found
    end

    # The last code stands for all positions past the end.
    def at(position)
      index = 0
      while index < @bounds.size
        code = @bounds._at(index) + position
        return code if code <= @bounds._at(index + 1)

        position = code - @bounds._at(index + 1) - 1
        index += 2
      end
      last
    end
  end

  # The characters that are in every one of several lists.
  class CharSelection
    UNKNOWN = 0
    CHOSEN = 1
    LEFT_OUT = 2

    slots :char_lists, :answers

    def initialize(string, selectors)
      @char_lists = selectors.map do |selector|
        selector = Convert.to_str(selector)
        string._encoding_with(selector)
        CharList.new(selector, true)
      end
      @answers = Bytes.make(128)
    end

    def include?(code)
      return in_all?(code) if code >= 128

      learn(code) if Risc.load_u8(@answers, code) == UNKNOWN
      Risc.load_u8(@answers, code) == CHOSEN
    end

    def learn(code) = Risc.store_u8(@answers, code, Risc.untag(in_all?(code) ? CHOSEN : LEFT_OUT))

    def in_all?(code)
      @char_lists.each { |list| return false unless list.include?(code) }
      true
    end
  end

  # What `tr` makes of each character.
  class Translation
    UNKNOWN = 0
    KEPT = 0xff

    # ascii_results holds one more than each ASCII result that has been worked out.
    slots :from_list, :to_list, :ascii_results

    def initialize(from, to)
      @from_list = CharList.new(from, true)
      @to_list = CharList.new(to, false)
      @ascii_results = Bytes.make(128)
    end

    # The code that replaces another, or nil.
    def map(code)
      known = code < 128 ? Risc.tag(Risc.load_u8(@ascii_results, code)) : UNKNOWN
      return known == KEPT ? nil : known - 1 unless known == UNKNOWN

      position = @from_list.position(code)
      result = @from_list._negated ? (@to_list.last unless position) : position && @to_list.at(position)
      Risc.store_u8(@ascii_results, code, Risc.untag(result ? result + 1 : KEPT)) if code < 128 && (result || 0) < 128
      result
    end
  end
end
