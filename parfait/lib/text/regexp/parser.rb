# frozen_string_literal: true

module Parfait
  module Pattern
    # Reads Onigmo's syntax into a tree, for matching text in one encoding.
    class Parser < Reader
      MOST_REPEATS = 100_000
      LINE_BREAK = "(?>\\r\\n|[\\n-\\r])"
      UNICODE_LINE_BREAK = "(?>\\r\\n|[\\n-\\r\\u0085\\u2028\\u2029])"
      BREAK_PROPERTY = "\\p{GraphemeClusterBreak="
      # Unicode Standard Annex 29's extended grapheme cluster, with `%` for BREAK_PROPERTY.
      CLUSTER = "(?>\\r\\n|[\\r\\n%Control}]|%Prepend}*(?:%L}*(?:%V}+|%LV}%V}*|%LVT})%T}*|%L}+|%T}+|\\p{RI}{2}" \
                "|\\p{ExtPict}(?:%Extend}*%ZWJ}\\p{ExtPict})*" \
                "|\\p{InCB=Consonant}(?:\\p{InCB=Extend}*\\p{InCB=Linker}[\\p{InCB=Extend}\\p{InCB=Linker}]*" \
                "\\p{InCB=Consonant})+|[^\\r\\n%Control}])[%Extend}%ZWJ}%SpacingMark}]*)"

      # groups has the whole pattern at index 0. group_names leads from each name to the numbers of its groups.
      slots :groups, :group_names, :names_only, :calls, :highest_reference, :refers_by_number, :behind_depth,
            :captures_behind, :refers_back, :referred_numbers, :has_absence, :moves_start

      # Groups without names do not capture once any has one, which may take a second reading to find out.
      def self.parse(source, options, encoding)
        parser = new(source, options, encoding).read(false)
        parser.mixes_groups? ? new(source, options, encoding).read(true) : parser
      end

      def tree = @groups._at(0)

      # Whether what a choice leads to depends on nothing but the position.
      def rememberable? = !@refers_back && !@has_absence && @calls.empty?
      def mixes_groups? = !@group_names.empty? && @group_names.values.sum(&:size) < @groups.size - 1

      def read(names_only)
        @names_only = names_only
        @groups = [Group.new(nil, 0)]
        @group_names = {}
        @calls = []
        @referred_numbers = []
        @highest_reference = @behind_depth = 0
        tree._inner = alternation
        reject("unmatched close parenthesis") unless peek == END_OF_SOURCE
        reject("invalid pattern in look-behind") if @captures_behind && !mixes_groups?
        resolve_references
        self
      end

      def resolve_references
        reject("numbered backref/call is not allowed. (use name)") if @refers_by_number && !@group_names.empty?
        reject("invalid backref number/name") if @highest_reference >= @groups.size
        @calls.each do |call|
          call._callee = callee_of(call._callee)
          call._callee._called = true
        end
        reject("never ending recursion") if @groups.any? { |group| group._called && Recursions.endless?(group) }
      end

      def callee_of(reference)
        return @groups[reference] || reject("undefined group <#{reference}> reference") if Integer === reference

        numbers = @group_names[reference] or reject("undefined name <#{reference}> reference")
        numbers.size == 1 ? @groups._at(numbers._at(0)) : reject("multiplex definition name <#{reference}> call")
      end

      def alternation = (list = branches).size == 1 ? list._at(0) : Alternation.new(list)

      def branches
        list = [sequence]
        list << sequence while skip("|")
        list
      end

      # Plain characters are gathered, since ignoring case works on a run of them.
      def sequence
        steps = []
        codes = []
        until skip_comments == END_OF_SOURCE || at?("|") || at?(")")
          item = atom
          if Array === item
            codes._append_all(item)
            next unless quantifier_follows?

            item = repeated_letter(codes.pop)
          end
          steps << text(codes) unless codes.empty?
          codes = []
          item = quantified(item) while quantifier_follows?
          steps << item
        end
        steps << text(codes) unless codes.empty?
        steps.size == 1 ? steps._at(0) : Sequence.new(steps)
      end

      def text(codes)
        return Text.new(codes) unless mode?(Regexp::IGNORECASE)

        sized(@alphabet.caseless_text(codes, @behind_depth > 0), Footprint.of_caseless_text(codes))
      end

      def sized(node, footprint) = (node._footprint = footprint) && node

      # The rounds that must be there are one text, so `s{2}` that ignores case matches "ß".
      def repeated_letter(code)
        node = quantified(text([code]))
        count = mode?(Regexp::IGNORECASE) && Repeat === node && node._fewest
        return node unless count && count > 1 && count <= Footprint::LONGEST_REPEATED_TEXT

        Sequence.new([text([code] * count), node.optional_rounds])
      end

      # Answers the next character that counts.
      def skip_comments
        while true
          if skip("(?#") then skip_group_comment
          elsif !mode?(Regexp::EXTENDED) then return peek
          elsif at?("#") then @place += 1 until peek == 10 || peek == END_OF_SOURCE
          elsif peek >= 0 && Ascii.space?(peek) && peek != 11 then @place += 1
          else return peek
          end
        end
      end

      def skip_group_comment
        until skip(")")
          skip("\\")
          reject("end pattern in group") if take == END_OF_SOURCE
        end
      end

      def quantifier_follows?
        skip_comments
        return at?("*") || at?("+") || at?("?") unless at?("{")

        start = @place
        found = interval
        @place = start
        !found.nil?
      end

      # {n}, {n,}, {,m} or {n,m}, as the fewest, the most and whether there was a comma; or nil if it is only text.
      def interval
        @place += 1
        fewest = number(10)
        comma = skip(",")
        most = comma ? number(10) : fewest
        reject("too big number for repeat range") if (fewest || 0) > MOST_REPEATS || (most || 0) > MOST_REPEATS
        (fewest || most) && skip("}") ? [fewest || 0, most, comma] : nil
      end

      def quantified(node)
        if at?("{")
          fewest, most, comma = interval
          return Atomic.new(repeat(node, most, fewest, true)) if most && most < fewest

          return repeat(node, fewest, most, !(comma && skip("?")))
        end
        sign = take
        lazy = skip("?")
        node = repeat(node, sign == 43 ? 1 : 0, sign == 63 ? 1 : nil, !lazy)
        !lazy && skip("+") ? Atomic.new(node) : node
      end

      def repeat(node, fewest, most, greedy)
        node = node.parts.first if FoldedClass === node && node._self_contained && !most
        NestedRepeats.repeat(node, fewest, most, greedy)
      end

      def bracketed
        folds = mode?(Regexp::IGNORECASE) && !at?("^")
        set = bracketed_class(true)
        return text([@lone_member]) if folds && @lone_member && @behind_depth > 0

        (folds && @alphabet.folded_class(set)) || OneOf.new(set)
      end

      def dot
        node = OneOf.new(mode?(Regexp::MULTILINE) ? CharSet.all : CharSet.all_but_newline)
        node._is_dot = true
        sized(node, 1)
      end

      # A node, or a list of plain characters.
      def atom
        reject("target of repeat operator is not specified") if quantifier_follows?
        case (code = take)
        when 40 then nested { parenthesised }
        when 91 then bracketed
        when 46 then dot
        when 94 then Anchor.new(:line_start)
        when 36 then Anchor.new(:line_end)
        when 92 then escape
        else [code]
        end
      end

      def escape
        return sized(OneOf.new(shorthand_class), 1) if at?("w") || at?("W")

        set = shorthand_class || property_class(mode?(Regexp::IGNORECASE))
        return OneOf.new(set) if set

        anchor_escape || reference_escape || composite_escape || escaped_codes
      end

      def anchor_escape
        if skip("A") then Anchor.new(:text_start)
        elsif skip("z") then Anchor.new(:text_end)
        elsif skip("Z") then Anchor.new(:last_line_end)
        elsif skip("G") then Anchor.new(:search_start)
        elsif skip("K") then (@moves_start = true) && Anchor.new(:keep)
        elsif skip("b") then Anchor.new(:boundary, named_class("word"))
        elsif skip("B") then Anchor.new(:no_boundary, named_class("word"))
        end
      end

      def composite_escape
        source = if skip("R") then @alphabet.unicode? ? UNICODE_LINE_BREAK : LINE_BREAK
                 elsif skip("X") then @alphabet.unicode? ? CLUSTER.split("%").join(BREAK_PROPERTY) : "(?>\\r\\n|.)"
                 end
        source && Parser.parse(source, Regexp::MULTILINE, @alphabet._alphabet_encoding).tree._inner
      end

      def reference_escape
        return numbered_reference if peek >= 49 && peek <= 57
        return nil unless (at?("k") || at?("g")) && (at?("<", 1) || at?("'", 1))
        return back_reference(referred_groups(delimited_name)) if take == 107

        name = delimited_name
        callee = group_number(name)
        @refers_by_number = true if callee && callee != 0
        Call.new(callee || name).tap { |call| @calls << call }
      end

      # A number past nine is a reference only if that many groups have opened. If not, it is read again as octal.
      def numbered_reference
        start = @place
        group = number(10)
        return back_reference(by_number(group)) if group <= 9 || group < @groups.size

        @place = start
        nil
      end

      def back_reference(numbers)
        @referred_numbers.concat(numbers)
        BackReference.new(numbers, mode?(Regexp::IGNORECASE))
      end

      def by_number(group)
        reject("invalid backref number/name") if group <= 0
        @refers_by_number = @refers_back = true
        @highest_reference = group if group > @highest_reference
        [group]
      end

      # <name> or 'name'
      def delimited_name
        name = text_until(take == 60 ? 62 : 39) or reject("invalid group name <#{@pattern_source[@place..]}>")
        name.empty? ? reject("group name is empty") : name
      end

      # The group that "2", "-1" or "+1" means, or nil for a name.
      def group_number(name)
        signed = name._byte(0) == 43 || name._byte(0) == 45
        digits = signed ? name._rest(1) : name
        return nil if digits.empty? || digits.count("0-9") != digits._bytesize

        reject("too big number") if digits.to_i > 0x7fff_ffff
        return digits.to_i unless signed

        number = name._byte(0) == 45 ? @groups.size - digits.to_i : @groups.size - 1 + digits.to_i
        number > 0 ? number : reject("invalid backref number/name")
      end

      def referred_groups(name)
        number = name._byte(0) == 43 ? nil : group_number(name)
        return by_number(number) if number

        @refers_back = true
        level = name.index("+", 1) || name.index("-", 1)
        reject("invalid group name <#{name}>") if level && !group_number(name[level..].tr("-", "+"))
        known = level ? name[0, level] : name
        numbers = @group_names[known] || (level && group_number(known)) or reject("undefined name <#{known}> reference")
        raise NotImplementedError, "solder cannot match a back-reference with a recursion level: \\k<#{name}>" if level

        numbers.dup
      end

      # Everything that starts with "(", after it.
      def parenthesised
        return @names_only ? enclosed : capture(nil) unless skip("?")

        if skip(":") then enclosed
        elsif skip("=") then Lookaround.new(enclosed, false, false)
        elsif skip("!") then Lookaround.new(enclosed, false, true)
        elsif skip(">") then Atomic.new(enclosed)
        elsif skip("~") then absence
        elsif skip("<=") then look_behind(false)
        elsif skip("<!") then look_behind(true)
        elsif at?("<") || at?("'") then capture(delimited_name)
        elsif skip("(") then conditional
        else with_options
        end
      end

      def closed(node) = skip(")") ? node : reject("end pattern with unmatched parenthesis")
      def enclosed = closed(alternation)

      # CRuby hides the end of the text from the inner node, which shows only in those that give nothing back.
      def absence
        @has_absence = true
        inner = enclosed
        return Absence.new(inner) unless inner.contains? { |node| sees_ahead?(node) }

        raise NotImplementedError, "solder cannot match (?~...) around a look-ahead or a possessive repeat"
      end

      def sees_ahead?(node)
        Lookaround === node ? !node._behind : Atomic === node && node.contains? { |part| Repeat === part }
      end

      def capture(name)
        reject("invalid group name <#{name}>") if name && (Ascii.digit?(name._byte(0)) || name._byte(0) == 45)
        group = Group.new(nil, @groups.size)
        (@group_names[name] ||= []) << @groups.size if name
        @groups << group
        group._inner = enclosed
        group
      end

      def ends?(node) = Anchor === node && (node._anchor_kind == :text_end || node._anchor_kind == :last_line_end)

      def look_behind(inverted)
        @behind_depth += 1
        inner = enclosed
        @behind_depth -= 1
        forbidden = inner.contains? { |node| (Lookaround === node && !node._behind) || Atomic === node || ends?(node) }
        @captures_behind = true if inverted && inner.contains? { |node| Group === node }
        list = (Alternation === inner ? inner.parts : [inner]).map do |branch|
          length = branch.fixed_length
          length && !forbidden ? Sequence.new([Retreat.new(length), branch]) : reject("invalid pattern in look-behind")
        end
        Lookaround.new(list.size == 1 ? list._at(0) : Alternation.new(list), true, inverted)
      end

      # (?(1)yes|no), after its second parenthesis.
      def conditional
        tested = at?("<") || at?("'") ? referred_groups(delimited_name) : by_number(number(10) || 0)
        reject("undefined group option") unless skip(")")
        list = closed(branches)
        reject("invalid condition pattern") if list.size > 2
        Conditional.new(tested, list._at(0), list[1] || Sequence.new([]))
      end

      # (?i-m:…), or (?i-m), which holds for the rest of the group around it.
      def with_options
        outer = @modes
        switching_off = false
        reject("undefined group option") if at?(")")
        until at?(":") || at?(")")
          reject("end pattern in group") if peek == END_OF_SOURCE
          skip("-") ? switching_off = true : switch_option(take, switching_off)
        end
        node = take == 58 ? enclosed : alternation
        @modes = outer
        Repeat === node ? Sequence.new([node]) : node
      end

      def switch_option(letter, off)
        option = RegexpText.option_for(letter)
        return @modes = off ? @modes & ~option : @modes | option if option

        reject("undefined group option") if off || !(letter == 97 || letter == 100 || letter == 117)
        @modes &= ~(ASCII_CLASSES | UNICODE_CLASSES)
        @modes |= letter == 97 ? ASCII_CLASSES : UNICODE_CLASSES unless letter == 100
      end
    end
  end
end
