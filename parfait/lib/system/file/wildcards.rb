# frozen_string_literal: true

module Parfait
  # The shell's patterns. They are matched as lists of codes, in which a broken byte is a negative number.
  module Wildcards
    STAR = 42
    BACKSLASH = 92

    def self.escapes?(flags) = flags & File::FNM_NOESCAPE == 0

    def self.codes(text)
      return text.bytes if text._ascii?
      return text.codepoints if text._valid?

      text.chars.map { |char| char._valid? ? char.ord : -char._byte(0) }
    end

    # Yields each byte that is not escaped, with its place and how many braces are open around it.
    def self.each_sign(pattern, flags)
      at = depth = 0
      while at < pattern._bytesize
        byte = pattern._byte(at)
        depth -= 1 if byte == 125 && depth > 0
        yield byte, at, depth
        depth += 1 if byte == 123
        at += byte == BACKSLASH && escapes?(flags) ? 2 : 1
      end
    end

    # The patterns that braces stand for. There are none if a brace is left open.
    def self.alternatives(pattern, flags)
      cuts = []
      each_sign(pattern, flags) do |byte, at, depth|
        cuts << at if (byte == 123 && depth == 0) || (byte == 44 && depth == 1)
        next unless byte == 125 && depth == 0 && !cuts.empty?

        return (cuts << at).each_cons(2).flat_map do |start, stop|
          choice = pattern._part(start + 1, stop - start - 1)
          alternatives(pattern._part(0, cuts.first) + choice + pattern._rest(at + 1), flags)
        end
      end
      cuts.empty? ? [pattern] : []
    end

    def self.path?(pattern, path, flags)
      return name?(codes(pattern), codes(path), flags) if flags & File::FNM_PATHNAME == 0

      parts = pieces(codes(pattern))
      parts.each { |part| part.pop if part.last == BACKSLASH && !part.equal?(parts.last) && escapes?(flags) }
      names?(parts, pieces(codes(path)), flags)
    end

    def self.pieces(codes)
      codes.each_with_object([[]]) { |code, all| code == Paths::SLASH ? all << [] : all.last << code }
    end

    # Only the latest "**/" need ever be tried again, as only the latest star need be in a name.
    def self.names?(parts, names, flags)
      part = name = 0
      retry_part = retry_name = nil
      while part < parts.size || name < names.size
        if part + 1 < parts.size && parts[part] == [STAR, STAR]
          retry_part = part += 1
          retry_name = name
        elsif part < parts.size && name < names.size && name?(parts[part], names[name], flags)
          part += 1
          name += 1
        else
          return false unless retry_part && retry_name + 1 < names.size && !hidden?(names[retry_name], flags)

          part = retry_part
          name = retry_name += 1
        end
      end
      true
    end

    def self.hidden?(name, flags) = name.first == Paths::DOT && flags & File::FNM_DOTMATCH == 0

    def self.name?(pattern, name, flags)
      return false if hidden?(name, flags) && pattern[unescaped(pattern, 0, flags)] != Paths::DOT

      at = index = 0
      retry_at = retry_index = nil
      while at < pattern._size || index < name._size
        code = at < pattern._size ? pattern._at(at) : nil
        if Risc.same?(code, STAR)
          retry_at = at += 1
          retry_index = index
        elsif code && index < name._size && (after = step(pattern, at, name._at(index), flags))
          at = after
          index += 1
        else
          return false unless retry_at && retry_index < name._size

          at = retry_at
          index = retry_index += 1
        end
      end
      true
    end

    def self.unescaped(pattern, at, flags)
      pattern[at] == BACKSLASH && escapes?(flags) && at + 1 < pattern.size ? at + 1 : at
    end

    # The place after the part of the pattern that matches one code, or nil.
    def self.step(pattern, at, code, flags)
      sign = pattern._at(at)
      return at + 1 if Risc.same?(sign, 63)
      return bracket(pattern, at + 1, code, flags) if Risc.same?(sign, 91)
      return Risc.same?(sign, code) ? at + 1 : nil unless Risc.same?(sign, BACKSLASH) || flags & File::FNM_CASEFOLD != 0

      at = unescaped(pattern, at, flags)
      between?(code, pattern._at(at), pattern._at(at), flags) ? at + 1 : nil
    end

    def self.bracket(pattern, at, code, flags)
      negated = pattern[at] == 33 || pattern[at] == 94
      at += 1 if negated
      found = false
      until pattern[at] == 93
        return nil if at >= pattern.size

        low = high = pattern[at = unescaped(pattern, at, flags)]
        high = pattern[at = unescaped(pattern, at + 2, flags)] if pattern[at + 1] == 45 && (pattern[at + 2] || 93) != 93
        found ||= between?(code, low, high, flags)
        at += 1
      end
      found == negated ? nil : at + 1
    end

    def self.between?(code, low, high, flags)
      return true if code == low || code == high
      return code > low && code < high if flags & File::FNM_CASEFOLD == 0

      Ascii.upcase(code) >= Ascii.upcase(low) && Ascii.upcase(code) <= Ascii.upcase(high)
    end
  end
end
