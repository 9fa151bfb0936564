# frozen_string_literal: true

# Hashes as text.
class Hash
  def inspect
    return (+"{}").force_encoding(Encoding::US_ASCII) if empty?

    Recursion.guard(:inspect, self) do |recursive|
      next (+"{...}")._relabel(Codec::US_ASCII) if recursive

      text = String._with_capacity(64)._append("{")
      _each_pair do |key, value|
        if text._bytesize == 1
          Inspection.append_first(text, Symbol === key ? Hash._label(key) : Inspection.of(key))
        else
          Symbol === key ? text._append(", ")._append(Hash._label(key)) : Inspection.append(text._append(", "), key)
        end
        Inspection.append(text._append(Symbol === key ? ": " : " => "), value)
      end
      text._append("}")
    end
  end
  alias to_s inspect

  # A Symbol as it is written before a colon.
  def self._label(symbol)
    name = symbol._string
    return name if _word?(name)

    operator = name.start_with?("@", "$", "!") || name.empty? || "+-*/`%^&|]<=>~@".include?(name[-1])
    return name unless operator || symbol.inspect.start_with?(':"')

    name._ascii? ? name.inspect._relabel(Codec::US_ASCII) : name.inspect
  end

  # Whether it is the plainest sort of name.
  def self._word?(name)
    index = 0
    while index < name._bytesize
      byte = name._byte(index)
      return false unless Ascii.letter?(byte) || byte == 95 || (index > 0 && Ascii.digit?(byte))

      index += 1
    end
    index > 0 && Codec.ascii_compatible?(name._encoding)
  end
end
