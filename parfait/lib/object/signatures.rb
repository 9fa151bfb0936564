# frozen_string_literal: true

module Parfait
  # What Proc and Method tell of their parameters. Library methods answer as CRuby's C functions do.
  module Signatures
    def self.place(definition)
      [Features.file_of(definition._source_path), definition._source_line] unless definition._in_library
    end

    def self.place_of_call(call) = call && [Features.file_of(call._location_body._source_path), call._location_line]

    def self.arity(definition, strict, method)
      needed = definition._required_count + definition._post_count
      keywords = definition._takes_keywords?
      required_keyword = keywords && definition._keywords_required._item_index(true)
      optional = definition._optional_count > 0 || (keywords && !required_keyword)
      needed += 1 if required_keyword
      return needed unless definition._takes_rest || (strict && optional)

      method && definition._in_library ? -1 : -needed - 1
    end

    def self.parameters(definition, strict)
      if definition._in_library
        count = arity(definition, true, true)
        return count < 0 ? [[:rest]] : Array.new(count) { [:req] }
      end
      listed = definition._parameter_list._item_array.each_slice(2).map do |kind, name|
        kind = :opt if kind == :req && !strict
        name ? [kind, name] : [kind]
      end
      return listed unless definition._generic._marks_keywords && !listed.assoc(:keyrest)

      listed.insert(listed.index { |kind, _| kind == :rest } + 1, %i[keyrest **])
    end

    # As `Method#inspect` shows them.
    def self.text(parameters)
      shown = parameters.map { |kind, name| parameter_text(kind, name) }.join(", ")
      shown.end_with?("*, **, &") ? "#{shown.delete_suffix("*, **, &")}..." : shown
    end

    def self.parameter_text(kind, name)
      case kind
      when :req then name || "_"
      when :opt then "#{name}=..."
      when :keyreq then "#{name}:"
      when :key then "#{name}: ..."
      when :nokey then "**nil"
      when :rest then name == :* ? "*" : "*#{name}"
      when :keyrest then name == :** ? "**" : "**#{name}"
      else name == :& ? "&" : "&#{name}"
      end
    end
  end
end
