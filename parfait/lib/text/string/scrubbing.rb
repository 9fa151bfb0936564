# frozen_string_literal: true

class String
  def scrub(replacement = nil, &block)
    raise ArgumentError, "both of block and replacement given" if block && !replacement.nil?
    return _unfrozen_copy if _valid? || Codec.dummy?(@encoding)

    replacement = replacement.nil? ? _replacement_character : _check_replacement(replacement)
    text = _snapshot
    out = String._buffer(@bytesize, @encoding)
    kept = at = 0
    while at < text._bytesize
      width = Codec.width(text, at)
      next at += width if width > 0

      width = text._broken_width(at, width)
      filler = block ? _check_replacement(yield text._part(at, width)) : replacement
      text = _resumed(text)
      out._append_part(text, kept, at - kept)._append_part(filler, 0, filler._bytesize)
      kept = at += width
    end
    out._append_part(text, kept, at - kept)
  end

  def scrub!(replacement = nil, &) = _valid? ? self : _take_text(scrub(replacement, &))

  # How many bytes one replacement stands for, given what `Codec.width` said.
  def _broken_width(at, width) = width < 0 ? -width : _width(at)

  def _replacement_character = Codec.character(Codec.unicode?(@encoding) ? 0xfffd : 63, @encoding)

  def _check_replacement(replacement)
    replacement = Convert.to_str(replacement)
    raise ArgumentError, "replacement must be valid byte sequence '#{replacement}'" unless replacement._valid?

    fits = replacement._ascii? ? !Codec.wide?(@encoding) : replacement._encoding == @encoding
    fits ? replacement : Codec.incompatible(@encoding, replacement._encoding)
  end
end
