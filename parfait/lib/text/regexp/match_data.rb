# frozen_string_literal: true

class MatchData
  # matched_by is a Regexp, or the String that was looked for. group_offsets has two words for each group: one more than
  # the byte offsets of its ends, or zero if it took no part.
  slots :matched_by, :subject, :group_offsets

  class << self
    undef new
    undef allocate
    def _allocate = _refuse_allocation
  end

  signature %i[value value value], :value, inline: true
  def self._of(pattern, subject, offsets)
    match = Risc.instantiate(MatchData)
    match._matched_by = pattern
    match._subject = subject
    match._group_offsets = offsets
    match
  end

  def self._of_text(needle, subject, at)
    offsets = Texts.blank(Risc.word(2 * Risc::WORD_BYTES))
    Risc.store_word(offsets, 0, Risc.untag(at) + 1)
    Risc.store_word(offsets, 1, Risc.untag(at) + Risc.untag(needle._bytesize) + 1)
    MatchData._of(Texts.snapshot(needle), Texts.snapshot(subject), offsets)
  end

  def string = @subject
  def regexp = Regexp === @matched_by ? @matched_by : @matched_by = Regexp.new(RegexpText.quote(@matched_by))
  def size = _group_count
  alias length size

  def to_s = _group(0)
  def to_a = _groups_from(0)
  def captures = _groups_from(1)
  alias deconstruct captures

  def pre_match = @subject._part(0, _start)
  def post_match = @subject._rest(_stop)
  def names = Regexp === @matched_by ? @matched_by.names : []

  def named_captures(symbolize_names: false)
    names.to_h { |name| [symbolize_names ? name.to_sym : name, _group(_named(name))] }
  end

  def deconstruct_keys(keys)
    return named_captures(symbolize_names: true) if keys.nil?
    raise TypeError, "wrong argument type #{Objects.class_of(keys)} (expected Array)" unless Array === keys

    found = {}
    return found if keys.size > names.size

    keys.each do |key|
      raise TypeError, "wrong argument type #{Objects.class_of(key)} (expected Symbol)" unless Symbol === key
      break unless _numbers_named(key)

      found[key] = self[key]
    end
    found
  end

  def [](index, count = nil) = count.nil? ? _group_at(index) : _groups_from(0)[index, count]

  def values_at(*indices)
    indices.flat_map { |index| Range === index ? to_a.values_at(index) : [self[index]] }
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

  # The name or else the number of each group.
  def _labels
    labels = Array.new(size) { |number| number }
    names.each { |name| _numbers_named(name).each { |number| labels[number] = name } }
    labels
  end

  def inspect
    labels = _labels
    shown = (1...size).map { |number| " #{labels._at(number)}:#{_group(number).inspect}" }
    "#<#{Objects.class_of(self)} #{_group(0).inspect}#{shown.join}>"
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

  def _group_count = Risc.tag(Risc.untag(Risc.capacity(@group_offsets)) >> (Risc::WORD_SHIFT + 1))

  # The byte offsets of the whole match.
  def _start = Risc.tag(Risc.load_word(@group_offsets, 0) - 1)
  def _stop = Risc.tag(Risc.load_word(@group_offsets, 1) - 1)

  # These take the number of a group that exists, and give nil if it took no part.
  def _begin_byte(number) = _offset_word(number * 2)
  def _end_byte(number) = _offset_word((number * 2) + 1)

  def _group(number)
    index = Risc.untag(number) << 1
    start = Risc.load_word(@group_offsets, index)
    start == 0 ? nil : Texts.part(@subject, start - 1, Risc.load_word(@group_offsets, index + 1) - start)
  end

  def _group_at(index)
    return _group(index) if Risc.small?(index) && Risc.small_below?(index, _group_count)

    Risc.out_of_line
    return _group(_named(index)) if Symbol === index || String === index
    return _groups_from(0)[index] if Range === index

    # Counting from the end never reaches the whole match.
    index = Convert.to_int32(index)
    index == -_group_count ? nil : _groups_from(0)[index]
  end

  def _character_offset(at) = at && @subject._count_between(0, at)

  def _groups_from(number)
    list = Array._with_capacity(_group_count - number)
    while number < _group_count
      list._push(_group(number))
      number += 1
    end
    list
  end

  # What `scan` gives for it.
  def _scanned = Risc.same?(_group_count, 1) ? _group(0) : _groups_from(1)

  # The highest group that took part, as `$+` gives it.
  def _last_group
    number = size - 1
    number -= 1 until _begin_byte(number)
    number == 0 ? nil : _group(number)
  end

  def _number_of(group)
    return _named(group) if Symbol === group || String === group

    number = Convert.to_int32(group)
    number >= 0 && number < size ? number : raise(IndexError, "index #{number} out of matches")
  end

  def _numbers_named(name) = Regexp === @matched_by ? @matched_by._compiled._numbers_named(name) : nil

  # Of several groups with one name, the last that took part.
  def _named(name)
    numbers = _numbers_named(name) or raise IndexError, "undefined group name reference: #{name}"
    index = numbers._size - 1
    index -= 1 while index > 0 && !_begin_byte(numbers._at(index))
    numbers._at(index)
  end

  # Appends a replacement, with its backslash references filled in.
  def _expand(out, template)
    kept = at = 0
    while (at = template._ascii ? template._find_byte(92, at) : template._find_text(template._backslash, at))
      digit = template._peek_byte(at + 1) - 48
      if template._ascii && digit >= 0 && digit <= 9
        out._append_span(template, kept, at)
        _append_group(out, digit)
        next kept = at += 2
      end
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
        out._append_span(template, kept, at)._append(piece)
        kept = stop
      end
      at = stop
    end
    out._append_span(template, kept, template._bytesize)
  end

  def _append_group(out, number)
    return unless number == 0 || (number < _group_count && !_has_names? && _begin_byte(number))

    out._append_span(@subject, _begin_byte(number), _end_byte(number))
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

  def _has_names? = Regexp === @matched_by && @matched_by._compiled._name_list._size > 0
end
