# frozen_string_literal: true

# Hashes as text.
class Hash
  def inspect
    return (+"{}").force_encoding(Encoding::US_ASCII) if empty?

    Recursion.guard(:inspect, self) do |recursive|
      next +"{...}" if recursive

      text = +"{"
      _each_pair do |key, value|
        text << ", " if text._bytesize > 1
        Symbol === key ? text << Hash._label(key) << ": " : text << Inspection.of(key) << " => "
        text << Inspection.of(value)
      end
      text << "}"
    end
  end
  alias to_s inspect

  # A Symbol as it is written before a colon.
  def self._label(symbol)
    name = symbol.name
    plain = !symbol.inspect.start_with?(':"') && !name.start_with?("@", "$", "!") && !"+-*/`%^&|]<=>~@".include?(name[-1])
    plain ? name : name.inspect
  end
end
