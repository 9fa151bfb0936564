# frozen_string_literal: true

# Where warnings go, and which sorts are shown.
module Warning
  extend self

  def self.categories = Warnings.enabled.keys
  def self.[](category) = Warnings.enabled[Warnings.known(category)]

  def self.[]=(category, shown)
    Warnings.enabled[Warnings.known(category)] = shown ? true : false
    shown
  end

  def warn(message, category: nil)
    raise TypeError, "wrong argument type #{Convert.describe(message)} (expected String)" unless String === message

    $stderr.write(message) if category.nil? || Warning[category]
    nil
  end
end

module Parfait
  # Hands warnings to `Warning.warn`.
  module Warnings
    def self.enabled = @enabled ||= { deprecated: false, experimental: true, performance: false,
                                      strict_unused_block: false }

    def self.known(category)
      raise TypeError, "wrong argument type #{Convert.describe(category)} (expected Symbol)" unless Symbol === category
      raise ArgumentError, "unknown category: #{category}" unless enabled.key?(category)

      category
    end

    def self.deprecated(text)
      deliver("#{prefix(0)}#{text}\n", :deprecated) if enabled[:deprecated] && !$VERBOSE.nil?
    end

    def self.prefix(uplevel)
      level = Convert.to_index(uplevel)
      raise ArgumentError, "negative level (#{level})" if level < 0

      calls = Unwind.flatten(Unwind.locations).reject { |call| call._location_body._in_library }
      call = calls[level]
      call ? "#{Features.shown(call._location_body._source_path)}:#{call._location_line}: warning: " : "warning: "
    end

    def self.category_from(value)
      return value if value.nil?
      return known(value.__send__(:to_sym)) if Objects.responds?(value, :to_sym)

      raise TypeError, "no implicit conversion of #{Convert.describe(value)} into Symbol"
    end

    # A program's own `Warning.warn` need not take the category.
    def self.deliver(text, category)
      return Printing.write($stderr, text) if category.nil? && Objects.stock?(Warning, :warn)
      return Warning.__send__(:warn, text) if MethodObjects.written_arity(Dispatch.entry_for(Warning, :warn)) == 1

      Warning.__send__(:warn, text, category:)
    end
  end
end

# Warning the user.
module Kernel
  module_function

  def warn(*messages, uplevel: nil, category: nil)
    messages = messages.flatten
    return if $VERBOSE.nil? || messages.empty?

    text = uplevel.nil? ? +"" : Warnings.prefix(uplevel).dup
    messages.each do |message|
      line = Runtime.to_text(message)
      text << line
      text << "\n" unless line.end_with?("\n")
    end
    category = Warnings.category_from(category)
    return unless category.nil? || Warnings.enabled[category]

    Risc.same?(self, Warning) ? $stderr.write(text) : Warnings.deliver(text, category)
    nil
  end
end
