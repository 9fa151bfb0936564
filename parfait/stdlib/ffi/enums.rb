# frozen_string_literal: true

module FFI
  # All the enums of one module.
  class Enums
    def initialize
      @all = []
      @tagged = {}
      @values = {}
    end

    def <<(enum)
      @all << enum
      @tagged[enum.tag] = enum unless enum.tag.nil?
      @values.merge!(enum.symbol_map)
    end

    def find(query) = @tagged[query] || @all.find { |enum| enum.symbol_map.key?(query) }
    def __map_symbol(symbol) = @values[symbol]
  end

  class Enum
    include DataConverter

    attr_reader :tag, :native_type, :symbol_map
    alias to_h symbol_map
    alias to_hash symbol_map

    # `Enum.new([type,] [:first, :second, 5], tag = nil)`: a number belongs to the name before it.
    def initialize(*arguments)
      @native_type = Type === arguments.first ? arguments.shift : Type::INT
      items, @tag = arguments
      @symbol_map = {}
      number = -1
      items&.each do |item|
        next @symbol_map[@symbol_map.keys.last] = value_of(number = item) if Integer === item
        next unless Symbol === item
        raise ArgumentError, "duplicate #{sort} key" if @symbol_map.key?(item)

        @symbol_map[item] = value_of(number += 1)
      end
      @names = @symbol_map.invert
    end

    def symbols = @symbol_map.keys

    def [](query)
      case query
      when Symbol then @symbol_map[query]
      when Integer then @names[query]
      end
    end
    alias find []

    def to_native(value, _context) = number_of(value)
    def from_native(number, _context) = @names[number] || number

    private

    def sort = "enum"
    def value_of(number) = number

    def number_of(value)
      number = Symbol === value ? @symbol_map[value] : (value.to_int if value.respond_to?(:to_int))
      number || raise(ArgumentError, "invalid #{sort} value, #{value.inspect}")
    end
  end

  # Its numbers are those of bits.
  class Bitmask < Enum
    def [](*query)
      query = query.flatten
      return combined(query) if query.all?(Symbol)
      raise ArgumentError, "query should be homogeneous, #{query.inspect}" unless query.all?(Integer)

      names_in(combined(query))
    end

    def to_native(value, _context) = value.nil? ? 0 : combined([value].flatten)

    def from_native(number, _context)
      names = names_in(number)
      rest = number ^ combined(names)
      rest.zero? ? names : names << rest
    end

    private

    def sort = "bitmask"
    def combined(parts) = parts.inject(0) { |all, part| all | number_of(part) }
    def names_in(number) = @symbol_map.select { |_, bit| number.anybits?(bit) }.keys

    def value_of(index)
      raise ArgumentError, "bitmask index should be positive" if index.negative?

      1 << index
    end
  end
end
