# frozen_string_literal: true

class MatchData
  # matched_by is a Regexp, or the String that was looked for. group_offsets has two words for each group: one more than
  # the byte offsets of its ends, or zero if it took no part.
  slots :matched_by, :subject, :group_offsets

  class << self
    undef new
    undef allocate
  end

  def self._of_text(needle, subject, at)
    offsets = Bytes.make(2 * Risc::WORD_BYTES)
    Risc.store_word(offsets, 0, Risc.untag(at + 1))
    Risc.store_word(offsets, 1, Risc.untag(at + needle._bytesize + 1))
    Risc.instantiate(MatchData)._hold(needle._snapshot, subject._snapshot, offsets)
  end

  def string = @subject
  def regexp = Regexp === @matched_by ? @matched_by : @matched_by = Regexp.new(RegexpText.quote(@matched_by))
  def size = Risc.capacity(@group_offsets) >> (Risc::WORD_SHIFT + 1)
  alias length size

  def to_s = _group(0)
  def to_a = _groups_from(0)
  def captures = _groups_from(1)
  alias deconstruct captures

  def pre_match = @subject._part(0, _begin_byte(0))
  def post_match = @subject._rest(_end_byte(0))
  def names = Regexp === @matched_by ? @matched_by.names : []

  def named_captures(symbolize_names: false)
    names.to_h { |name| [symbolize_names ? name.to_sym : name, _group(_named(name))] }
  end

  def deconstruct_keys(keys)
    return named_captures(symbolize_names: true) if keys.nil?
    raise TypeError, "wrong argument type #{Objects.class_of(keys)} (expected Array or nil)" unless Array === keys

    found = {}
    return found if keys.size > names.size

    keys.each do |key|
      raise TypeError, "wrong argument type #{Objects.class_of(key)} (expected Symbol)" unless Symbol === key
      break unless _numbers_named(key._string)

      found[key] = self[key]
    end
    found
  end

  def [](index, count = nil)
    return to_a[index, count] unless count.nil?
    return Risc.small_below?(index, size) ? _group(index) : to_a[index] if Risc.small?(index)

    Symbol === index || String === index ? _group(_number_of(index)) : to_a[index]
  end

  def values_at(*indices)
    indices.flat_map { |index| Symbol === index || String === index ? [self[index]] : to_a.values_at(index) }
  end

  def begin(group) = _character_offset(bytebegin(group))
  def end(group) = _character_offset(byteend(group))
  def offset(group) = byteoffset(group).map { |at| _character_offset(at) }
  def bytebegin(group) = _begin_byte(_number_of(group))
  def byteend(group) = _end_byte(_number_of(group))
  def byteoffset(group) = [_begin_byte(number = _number_of(group)), _end_byte(number)]
  def match(group) = _group(_number_of(group))
  def match_length(group) = match(group)&.length

  def ==(other)
    MatchData === other && @subject._equal?(other._subject) && regexp == other.regexp &&
      Bytes.compare(@group_offsets, 0, other._group_offsets, 0, Risc.capacity(@group_offsets)) == 0
  end
  alias eql? ==

  def hash
    offsets = Hashing.bytes(@group_offsets, Risc.capacity(@group_offsets))
    Hashing.mix(Hashing.mix(Hashing.of(@subject), regexp.hash), offsets)
  end

  def inspect
    labels = Array.new(size) { |number| number }
    names.each { |name| _numbers_named(name).each { |number| labels[number] = name } }
    shown = (1...size).map { |number| " #{labels._at(number)}:#{_group(number).inspect}" }
    "#<#{Objects.class_of(self)} #{_group(0).inspect}#{shown.join}>"
  end

  def _hold(pattern, subject, offsets)
    @matched_by = pattern
    @subject = subject
    @group_offsets = offsets
    self
  end

  def _move_offsets(moves)
    (size * 2).times do |index|
      at = _offset_word(index)
      Risc.store_word(@group_offsets, index, Risc.untag(moves[at] + 1)) if at
    end
    self
  end

  def _offset_word(index)
    word = Risc.load_word(@group_offsets, index)
    word == 0 ? nil : Risc.tag(word - 1)
  end

  # These take the number of a group that exists, and give nil if it took no part.
  def _begin_byte(number) = _offset_word(number * 2)
  def _end_byte(number) = _offset_word((number * 2) + 1)
  def _group(number) = (at = _begin_byte(number)) && @subject._part(at, _end_byte(number) - at)

  def _character_offset(at) = at && @subject._count_between(0, at)

  def _groups_from(number)
    list = Array._with_capacity(size - number)
    while number < size
      list._push(_group(number))
      number += 1
    end
    list
  end

  # The highest group that took part, as `$+` gives it.
  def _last_group
    number = size - 1
    number -= 1 until _begin_byte(number)
    number == 0 ? nil : _group(number)
  end

  def _number_of(group)
    return _named(group._string) if Symbol === group
    return _named(group) if String === group

    number = Convert.to_index(group)
    Risc.small_below?(number, size) ? number : raise(IndexError, "index #{number} out of matches")
  end

  def _numbers_named(name) = Regexp === @matched_by ? @matched_by._regexp_parser._group_names[name] : nil

  # Of several groups with one name, the last that took part.
  def _named(name)
    numbers = _numbers_named(name) or raise IndexError, "undefined group name reference: #{name}"
    index = numbers.size - 1
    index -= 1 while index > 0 && !_begin_byte(numbers._at(index))
    numbers._at(index)
  end

  # Appends a replacement, with its backslash references filled in.
  def _expand(out, template)
    kept = at = 0
    while (at = template._find_text(template._backslash, at))
      following = at + template._width(at)
      stop = following < template._bytesize ? following + template._width(following) : following
      sign = template._ascii_at(following)
      if sign == 107 && template._ascii_at(stop) == 60
        closer = template._find_text(Codec.character(62, template._encoding), stop)
        raise "invalid group name reference format" unless closer

        piece = self[template._part(stop, closer - stop)[1..]] || ""
        stop = closer + template._width(closer)
      else
        piece = _referred(sign, template)
      end
      if piece
        out._append(template._part(kept, at - kept))._append(piece)
        kept = stop
      end
      at = stop
    end
    out._append(template._rest(kept))
  end

  # What a backslash and one character stand for, or nil if they stand for themselves.
  def _referred(sign, template)
    case sign
    when 48, 38 then _group(0)
    when 96 then pre_match
    when 39 then post_match
    when 43 then _last_group || ""
    when 92 then template._backslash
    else ((sign - 48 < size && !_has_names? && _group(sign - 48)) || "") if Ascii.digit?(sign)
    end
  end

  def _has_names? = Regexp === @matched_by && !@matched_by._regexp_parser._group_names.empty?
end
