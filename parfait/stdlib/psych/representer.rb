# frozen_string_literal: true

module Psych
  # Makes nodes of objects. One that comes twice gets an anchor, and is an alias the second time.
  class Representer
    include Nodes

    PLAINEST = [TrueClass, FalseClass, NilClass, Integer, Float, String, Array, Hash].freeze

    def initialize(options)
      @options = options
      @seen = {}.compare_by_identity
      @anchors = 0
    end

    def node(object)
      return repeated(object) if @seen.key?(object)

      check(object) if @options[:permitted_classes]
      return encoded(object) if object.respond_to?(:encode_with)

      case object
      when nil, true, false, Integer then Scalar.new(object.to_s)
      when Float then Scalar.new(object.finite? ? object.to_s : object.to_s.sub("Infinity", ".inf").sub("NaN", ".nan"))
      when Symbol then object.empty? ? Scalar.new("", "!ruby/symbol") : Scalar.new(":#{object}")
      when String then string(object)
      when Array then array(object)
      when Hash then dictionary(object)
      else (scalar = other_scalar(object)) ? @seen[object] = scalar : other_mapping(object)
      end
    end

    private

    def repeated(object)
      raise BadAlias, "Tried to dump an aliased object" unless @options.fetch(:aliases, true)

      Alias.new(@seen[object].anchor ||= (@anchors += 1).to_s)
    end

    def check(object)
      symbols = @options[:permitted_symbols] || []
      return if object.is_a?(Symbol) && symbols.include?(object)
      return if (PLAINEST + @options[:permitted_classes]).include?(object.class)

      raise DisallowedClass.new("dump", object.is_a?(Symbol) ? "Symbol(#{object.inspect})" : object.class.name)
    end

    def tagged(kind, object, usual) = object.instance_of?(usual) ? nil : "!ruby/#{kind}:#{object.class}"

    def variables(object)
      object.instance_variables.map { |name| [name.to_s[1..], object.instance_variable_get(name)] }
    end

    def named_variables(object) = object.instance_variables.to_h { |name| [name, object.instance_variable_get(name)] }

    def sequence(object, tag, items)
      (@seen[object] = Sequence.new([], tag)).tap { |list| items.each { |item| list.children << node(item) } }
    end

    def mapping(object, tag, pairs)
      map = @seen[object] = Mapping.new([], tag)
      pairs.each { |key, value| map.children << node(key) << node(value) }
      map
    end

    def fields(object, tag, pairs)
      map = @seen[object] = Mapping.new([], tag)
      pairs.each { |name, value| map.children << Scalar.new(name.to_s) << node(value) }
      map
    end

    def string(text)
      if text.instance_variables.any?
        tag = tagged("string", text, String) || "!ruby/string"
        return fields(text, tag, [[:str, String.new(text)], *variables(text)])
      end
      if text.encoding == Encoding::BINARY && !text.ascii_only?
        return @seen[text] = Scalar.new([text].pack("m0"), "!binary", Scalar::LITERAL)
      end
      return Scalar.new(text, "tag:yaml.org,2002:str", Scalar::SINGLE_QUOTED) if text == "<<"

      Scalar.new(text.encode(Encoding::UTF_8), tagged("string", text, String), style_for(text))
    end

    def style_for(text)
      width = @options[:line_width]
      return Scalar::LITERAL if text.match?(/\n(?!\Z)/)
      return Scalar::DOUBLE_QUOTED if %w[y Y n N].include?(text)
      return Scalar::FOLDED if width && width >= 0 && text.size > width
      return Scalar::DOUBLE_QUOTED if text.match?(/^[^[:word:]][^"]*$/)

      if Scalars.resolve(text) { true }.is_a?(String) && !text.match?(/\A0[0-7]*[89]/)
        Scalar::PLAIN
      else
        Scalar::SINGLE_QUOTED
      end
    end

    def array(list)
      tag = tagged("array", list, Array)
      if tag && list.instance_variables.any?
        fields(list, tag, { internal: list.to_a, ivars: named_variables(list) })
      else
        sequence(list, tag, list)
      end
    end

    def dictionary(hash)
      return mapping(hash, "!set", hash) if hash.is_a?(Psych::Set)
      return sequence(hash, "tag:yaml.org,2002:omap", hash.map { |key, value| { key => value } }) if hash.is_a?(Omap)

      if !hash.instance_of?(Hash) && hash.instance_variables.any?
        tag = tagged("hash-with-ivars", hash, Hash)
        return fields(hash, tag, { ivars: named_variables(hash), elements: hash.to_h })
      end

      pairs = hash.transform_keys { |key| key.is_a?(Symbol) ? key.to_s : key } if @options[:stringify_names]
      mapping(hash, tagged("hash", hash, Hash), pairs || hash)
    end

    def other_scalar(object)
      case object
      when Time then Scalar.new(time_text(object, object.utc?))
      when DateTime then Scalar.new(time_text(object.gregorian, object.offset.zero?), "!ruby/object:DateTime")
      when Date then Scalar.new(object.gregorian.to_s)
      when Regexp then Scalar.new(object.inspect, "!ruby/regexp")
      when Encoding then Scalar.new(object.name, "!ruby/encoding")
      when Module then module_scalar(object, object.is_a?(Class) ? "class" : "module")
      else
        Scalar.new(object._dump, "!ruby/object:BigDecimal") if object.class.name == "BigDecimal" # rubocop:disable Style/ClassEqualityComparison
      end
    end

    def time_text(time, utc) = time.strftime("%Y-%m-%d %H:%M:%S.%9N #{utc ? "Z" : "%:z"}")

    def module_scalar(mod, kind)
      raise TypeError, "can't dump anonymous #{kind}: #{mod}" unless mod.name

      Scalar.new(mod.name, "!ruby/#{kind}", Scalar::SINGLE_QUOTED)
    end

    def other_mapping(object)
      case object
      when Range then fields(object, "!ruby/range", { begin: object.begin, end: object.end, excl: object.exclude_end? })
      when Rational
        fields(object, class_tag(object), { denominator: object.denominator, numerator: object.numerator })
      when Complex then fields(object, class_tag(object), { real: object.real, image: object.imaginary })
      when ::Set then fields(object, class_tag(object), { hash: object.to_h { |item| [item, true] } })
      when Struct then fields(object, class_tag(object, "struct"), [*object.each_pair, *variables(object)])
      when Data then fields(object, class_tag(object, "data"), object.to_h)
      when ::Exception
        own = { message: object.message, backtrace: object.backtrace }
        fields(object, class_tag(object, "exception"), [*own, *variables(object)])
      else fields(object, class_tag(object), variables(object))
      end
    end

    def class_tag(object, kind = "object")
      Psych.dump_tags[object.class] ||
        ["!ruby/#{kind}", *(object.class.name unless object.instance_of?(Object))].join(":")
    end

    def encoded(object)
      coder = Coder.new(class_tag(object))
      object.encode_with(coder)
      made = case coder.type
             when :scalar then Scalar.new(coder.scalar, coder.tag)
             when :seq then sequence(object, coder.tag, coder.seq)
             when :map then mapping(object, coder.implicit ? nil : coder.tag, coder.map)
             else node(coder.object)
             end
      made.tap { made.style = coder.style if coder.style }
    end
  end
  private_constant :Representer
end
