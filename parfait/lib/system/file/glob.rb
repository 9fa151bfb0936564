# frozen_string_literal: true

module Parfait
  # The search for the paths that a pattern matches.
  #
  # A pattern is a list of steps, one for each name, which ends in :file or :folder. The search carries the tails of
  # that list that the path so far has reached, so each folder is listed once and the paths come in order.
  class Glob
    FOLDER = 4
    LINK = 10

    # `glob_base` is what to put before a path to reach it.
    slots :glob_flags, :glob_base, :glob_sorts, :glob_encoding, :glob_found

    def self.search(patterns, flags, base, sort)
      glob = Risc.instantiate(Glob)
      glob._glob_flags = System.int(flags) & ~File::FNM_CASEFOLD
      glob._glob_base = Dir === base ? base.path || "/proc/self/fd/#{base.fileno}" : base && System.path(base)
      glob._glob_sorts = System.boolean(sort, "sort")
      glob._glob_found = []
      (Convert.try_ary(patterns) || [patterns]).each { |pattern| glob._search_for(checked(pattern)) }
      glob._glob_found
    end

    def self.checked(pattern)
      raise ArgumentError, "nul-separated glob pattern is deprecated" if String === pattern && pattern._find_byte(0, 0)

      System.path(pattern)
    end

    def _search_for(pattern)
      @glob_encoding = pattern._encoding == Codec::US_ASCII ? Encoding._external : pattern._encoding
      patterns = pattern._peek_byte(0) == 123 ? Wildcards.alternatives(pattern, @glob_flags) : [pattern]
      patterns.each do |one|
        root = Paths.absolute?(one) ? 1 : 0
        _glob_descend(one._part(0, root)._relabel(@glob_encoding), true, [_steps_of(one._rest(root))], nil, false)
      end
    end

    # A step is :anywhere, a plain name, a GlobStep, or :file or :folder. A slash inside braces ends no step.
    def _steps_of(pattern)
      cuts = [-1]
      Wildcards.each_sign(pattern, @glob_flags) { |byte, at, depth| cuts << at if byte == Paths::SLASH && depth == 0 }
      cuts << pattern._bytesize
      texts = Array.new(cuts.size - 1) { |index| pattern._part(cuts[index] + 1, cuts[index + 1] - cuts[index] - 1) }
      ending = texts.last.empty? ? :folder : :file
      steps = []
      texts.each_with_index do |text, index|
        last = index == texts.size - 1
        next if text.empty? && (last || steps.last == :anywhere)

        step = text == "**" && !last ? :anywhere : GlobStep.of(text, @glob_flags)
        steps << step unless step == :anywhere && steps.last == :anywhere
      end
      steps << ending
    end

    # `fresh` says that the next name needs no slash before it. `kind` is nil if nothing is known of the path, which
    # may not even exist. "." is listed only in the first folder that is.
    def _glob_descend(path, fresh, tails, kind, listed)
      return _glob_follow(path, fresh, tails._at(0), kind, listed) if tails._size == 1 && String === tails._at(0).first

      nearest = tails.map { |tail| tail.first == :anywhere ? tail.drop(1) : tail }
      anywhere = tails.any? { |tail| tail.first == :anywhere }
      braced = nearest.find { |tail| GlobStep === tail.first && tail.first._spreads?(anywhere) }
      return _glob_spread(path, fresh, tails, braced, kind, listed) if braced

      _glob_report(path, fresh, nearest, kind, anywhere)
      return if kind && kind != FOLDER && kind != LINK
      return _glob_list(path, fresh, tails, listed) if anywhere || nearest.any? { |tail| GlobStep === tail.first }

      nearest.select { |tail| String === tail.first }.group_by { |tail| tail.first }.each do |name, alike|
        _glob_descend(_glob_below(path, fresh, name), false, alike.map { |tail| tail.drop(1) }, nil, listed)
      end
    end

    def _glob_follow(path, fresh, tail, kind, listed)
      return if kind && kind != FOLDER && kind != LINK

      _glob_descend(_glob_below(path, fresh, tail.first), false, [tail.drop(1)], nil, listed)
    end

    # Searches again for each alternative of the first step of `braced`, in the order in which they are written.
    def _glob_spread(path, fresh, tails, braced, kind, listed)
      Wildcards.alternatives(braced.first._step_text, @glob_flags).each do |text|
        steps = _steps_of(braced[1] == :file ? text : "#{text}/")
        steps[-1, 1] = braced.drop(1) unless braced[1] == :file
        spread = tails.map { |tail| (at = tail.index(braced.first)) ? tail.first(at) + steps : tail }
        _glob_descend(path, fresh, spread, kind, listed)
      end
    end

    def _glob_report(path, fresh, tails, kind, anywhere)
      return if path.empty? && (@glob_base.nil? || @glob_base.empty?)

      if tails.any? { |tail| tail.first == :file } && (kind || File::Stat._find_link(_glob_reach(path)))
        @glob_found << path
      end
      unless tails.any? { |tail| tail.first == :folder } && (kind == FOLDER || FileTest.directory?(_glob_reach(path)))
        return
      end

      @glob_found << _glob_below(path, fresh && !(path.empty? && anywhere), "")
    end

    def _glob_list(path, fresh, tails, listed)
      dots = @glob_flags & File::FNM_DOTMATCH != 0
      skips_self = listed || (!dots && tails.any? { |tail| tail.first == :anywhere })
      _entries_in(path).each do |name, kind|
        next if name == ".." || (name == "." && skips_self)

        below = _glob_below(path, fresh, name)
        kind = (File::Stat._find_link(_glob_reach(below))&.mode || 0) >> 12 if kind == 0
        enters = kind == FOLDER && name != "." && (dots || name._byte(0) != Paths::DOT)
        reached = _tails_after(tails, name, enters)
        _glob_descend(below, false, reached, kind, true) unless reached.empty?
      end
    end

    def _tails_after(tails, name, enters)
      reached = []
      tails.each do |tail|
        anywhere = tail.first == :anywhere
        reached << tail if anywhere && enters
        step = tail[anywhere ? 1 : 0]
        if GlobStep === step ? step._takes?(name, @glob_flags) : String === step && step._same_bytes?(name)
          reached << tail.drop(anywhere ? 2 : 1)
        end
      end
      reached.size > 1 ? reached.uniq { |tail| tail.size } : reached
    end

    def _entries_in(path)
      descriptor = Dir._try_open(_glob_reach(path))
      raise System.error(-descriptor, path, "glob_opendir") if descriptor == -System::EMFILE
      return [] if descriptor < 0

      entries = []
      Risc.instantiate(Dir)._adopt_folder(descriptor, path, @glob_encoding, _glob_reach(path))._then_close do |folder|
        nil while folder._next_folder_entry { |name, kind| entries << [name, kind] }
      end
      @glob_sorts ? entries.sort_by! { |entry| entry._at(0) } : entries
    end

    def _glob_below(path, fresh, name)
      below = String._buffer(path._bytesize + name._bytesize + 1, @glob_encoding)._append_part(path, 0, path._bytesize)
      below._append_byte(Paths::SLASH) unless fresh
      below._append_part(name, 0, name._bytesize)
    end

    def _glob_reach(path)
      return path.empty? ? "." : path if Paths.absolute?(path) || @glob_base.nil? || @glob_base.empty?

      _glob_below(@glob_base, false, path)
    end
  end

  # A name in a pattern that has wildcards or braces.
  class GlobStep
    slots :step_text, :step_codes

    # A plain name is itself, without its backslashes.
    def self.of(text, flags)
      plain = String._buffer(text._bytesize, text._encoding)
      Wildcards.each_sign(text, flags) do |byte, at, _|
        return Risc.instantiate(GlobStep)._spell_step(text, flags) if byte == 42 || byte == 63 || byte | 32 == 123

        at += 1 if byte == Wildcards::BACKSLASH && Wildcards.escapes?(flags)
        plain._append_byte(text._byte(at)) if at < text._bytesize
      end
      plain
    end

    def _spell_step(text, flags)
      @step_text = text
      @step_codes = Wildcards.alternatives(text, flags).map { |one| Wildcards.codes(one) }
      self
    end

    # Below "**/" the alternatives are matched together, so that the tree is walked once.
    def _spreads?(anywhere)
      return false unless @step_text._find_byte(123, 0)

      (!anywhere || @step_text._find_byte(Paths::SLASH, 0)) && @step_codes != [Wildcards.codes(@step_text)]
    end

    def _takes?(name, flags)
      codes = Wildcards.codes(name)
      @step_codes.any? { |pattern| Wildcards.name?(pattern, codes, flags) }
    end
  end
end

class Dir
  def self.glob(patterns, given_flags = 0, flags: given_flags, base: nil, sort: true)
    paths = Glob.search(patterns, flags, base, sort)
    block_given? ? paths.each { |path| yield path } && nil : paths
  end

  def self.[](*patterns, base: nil, sort: true)
    Glob.search(patterns.size == 1 ? patterns.first : patterns, 0, base, sort)
  end
end
