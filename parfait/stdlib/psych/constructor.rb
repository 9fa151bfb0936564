# frozen_string_literal: true

module Psych
  # Makes objects of nodes. With `permitted_classes`, every class but the plainest must be among them.
  class Constructor
    STANDARD = "tag:yaml.org,2002:"

    def initialize(permitted_classes: nil, permitted_symbols: [], aliases: true, symbolize_names: false, freeze: false,
                   **scalar_options)
      @classes = permitted_classes&.map(&:to_s)
      @symbols = permitted_symbols.map(&:to_s)
      @aliases = aliases
      @symbolizes = symbolize_names
      @freezes = freeze
      @scalar_options = scalar_options
      @anchors = {}
    end

    def build(node)
      object = case node
               when Nodes::Scalar then anchored(node, scalar(node))
               when Nodes::Mapping then mapping(node)
               when Nodes::Sequence then sequence(node)
               when Nodes::Alias then aliased(node.anchor)
               when Nodes::Document then build(node.root)
               else node.children.map { |child| build(child) }
               end
      @freezes && !node.alias? ? object.freeze : object
    end

    private

    def aliased(anchor)
      @aliases ? @anchors.fetch(anchor) { raise AnchorNotDefined, anchor } : raise(AliasesNotEnabled)
    end

    def anchored(node, object)
      @anchors[node.anchor] = object if node.anchor
      object
    end

    def permit(name, symbol = nil)
      if @classes.nil? || (@classes.include?(name) && (symbol.nil? || @symbols.empty? || @symbols.include?(symbol)))
        return true
      end

      raise DisallowedClass.new("load", name)
    end

    def class_named(name)
      permit(name)
      Object.const_get(name)
    rescue NameError
      raise ArgumentError, "undefined class/module #{name}" unless Struct.constants.include?(name.to_sym)

      Struct.const_get(name)
    end

    # The kind that a tag names, and the class after its colon.
    def kind_of_tag(tag)
      return ["object", Psych.load_tags[tag]] if Psych.load_tags.key?(tag)

      kind, _, name = tag.to_s.delete_prefix(STANDARD).delete_prefix("!").partition(":")
      [kind.delete_prefix("ruby/"), name.empty? ? nil : name]
    end

    def resolved(text) = Scalars.resolve(text, **@scalar_options) { |name, symbol| permit(name, symbol) }

    def scalar(node)
      text = node.value
      return node.style == Nodes::Scalar::PLAIN ? resolved(text) : text unless node.tag

      kind, name = kind_of_tag(node.tag)
      case kind
      when "binary" then text.unpack1("m")
      when "str", "string" then name ? class_named(name).allocate.replace(text) : text
      when "float" then Float(resolved(text))
      when "sym", "symbol" then permit("Symbol", text) && text.to_sym
      when "class", "module" then class_named(text)
      when "regexp" then permit("Regexp") && regexp(text)
      when "range" then permit("Range") && range(*text.partition(/\.\.\.?/))
      when "encoding" then permit("Encoding") && Encoding.find(text)
      when "object" then scalar_object(class_named(name), node)
      else resolved(text)
      end
    end

    def regexp(text)
      source, letters = text.match(%r{\A/(.*)/([mixn]*)\z}m).captures
      Regexp.new(source, letters.chars.sum { |letter| { "i" => 1, "x" => 2, "m" => 4, "n" => 32 }[letter] })
    end

    def range(first, dots, last) = Range.new(resolved(first), resolved(last), dots == "...")

    def scalar_object(klass, node)
      case klass.name
      when "BigDecimal" then klass._load(node.value)
      when "DateTime" then Scalars.time(node.value).to_datetime
      when "Complex", "Rational" then Kernel.public_send(klass.name, node.value)
      else decoded(klass.allocate, node.tag) { |coder| coder.scalar = node.value }
      end
    end

    def decoded(object, tag, &)
      object.init_with(Coder.new(tag).tap(&)) if object.respond_to?(:init_with)
      object
    end

    def sequence(node)
      kind, name = kind_of_tag(node.tag) if node.tag
      return fill(anchored(node, Omap.new), node.children.flat_map(&:children)) if kind == "omap"

      list = anchored(node, name && %w[array seq object].include?(kind) ? class_named(name).allocate : [])
      items = node.children.map { |child| build(child) }
      kind == "object" ? decoded(list, node.tag) { |coder| coder.seq = items } : list.concat(items)
    end

    def mapping(node)
      kind, name = kind_of_tag(node.tag) if node.tag
      case kind
      when "object", "exception" then instance(node, class_named(name || (kind == "object" ? "Object" : "Exception")))
      when "struct" then record(node, name && class_named(name))
      when "data" then anchored(node, class_named(name).allocate).tap { |data| fill_data(data, fields(node)) }
      when "range" then permit("Range") && anchored(node, Range.new(*fields(node).values_at("begin", "end", "excl")))
      when "string", "str", "array", "hash-with-ivars" then dressed(node, class_named(name || "String").allocate)
      when "set", "omap" then fill(anchored(node, class_named("Psych::#{kind.capitalize}").new), node.children)
      else fill(anchored(node, kind == "hash" && name ? class_named(name).allocate : {}), node.children, @symbolizes)
      end
    end

    def fields(node) = fill({}, node.children)

    def fill(hash, children, symbolizes = false)
      children.each_slice(2) do |key_node, value_node|
        key = build(key_node)
        value = build(value_node)
        next if key == "<<" && key_node.tag != "#{STANDARD}str" && merge(hash, value)

        key = key.to_sym if symbolizes && key.is_a?(String)
        hash[key] = value
      end
      hash
    end

    # Of several, the first has the last word.
    def merge(hash, value)
      others = value.is_a?(Array) ? value.reverse : [value]
      others.all?(Hash) && hash.update(*others)
    end

    def instance(node, klass)
      case klass.name
      when "Complex" then anchored(node, Complex(*fields(node).values_at("real", "image")))
      when "Rational" then anchored(node, Rational(*fields(node).values_at("numerator", "denominator")))
      when "Set" then anchored(node, ::Set.new).merge(fields(node)["hash"].keys)
      else initialized(anchored(node, klass.allocate), fields(node), node.tag)
      end
    end

    def initialized(object, values, tag)
      if object.is_a?(::Exception)
        ::Exception.instance_method(:initialize).bind_call(object, values.delete("message"))
        object.set_backtrace(values.delete("backtrace"))
      end
      return decoded(object, tag) { |coder| coder.map = values } if object.respond_to?(:init_with)

      values.each { |name, value| object.instance_variable_set("@#{name.to_s.delete_prefix("@")}", value) }
      object
    end

    def record(node, klass)
      unless klass
        return fields(node).then { |all| permit("Struct") && Struct.new(*all.keys.map(&:to_sym)).new(*all.values) }
      end

      struct = anchored(node, klass.allocate)
      members, others = fields(node).partition { |name, _| klass.members.include?(name.to_sym) }
      members.each { |name, value| struct[name] = value }
      initialized(struct, others.to_h, node.tag)
    end

    def fill_data(data, values) = Data.instance_method(:initialize).bind_call(data, **values.transform_keys(&:to_sym))

    # A String, Array or Hash that also has instance variables.
    def dressed(node, object)
      anchored(node, object)
      values = fields(node)
      object.replace(values.delete("str") || values.delete("internal") || values.delete("elements"))
      initialized(object, values["ivars"] || values, node.tag)
    end
  end
  private_constant :Constructor
end
