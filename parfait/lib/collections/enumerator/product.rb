# frozen_string_literal: true

class Enumerator
  def self.product(*sources, **keywords, &)
    unless keywords.empty?
      raise ArgumentError, "unknown keywords: #{keywords.keys.map { |key| key.inspect }.join(", ")}"
    end

    product = Product.new(*sources)
    return product unless block_given?

    product.each(&)
    nil
  end

  # Every way to take one element from each of several collections.
  class Product < Enumerator
    slots :sources

    def initialize(*sources, **nil)
      Errors.check_frozen(self)
      @sources = sources
      self
    end

    def _copy_state(other)
      @sources = other._checked_sources
    end

    def _checked_sources = @sources || raise(ArgumentError, "uninitialized product")

    def each(&)
      _extend_row([], &) if block_given?
      self
    end

    def _run(&) = each(&)

    def _extend_row(row, &)
      return yield row if row._size == _checked_sources._size

      @sources._at(row._size).each_entry { |value| _extend_row([*row, value], &) }
    end

    def size
      sizes = _checked_sources.map do |source|
        size = Enumerator._size_of(source)
        return 0 if Risc.same?(size, 0)

        size
      end
      sizes.inject(1) do |product, size|
        return nil unless Integer === size || (Float === size && size.infinite?)

        product * size
      end
    end

    def rewind
      _checked_sources._each_own { |source| Enumerator._rewind(source) }
      @cursor = nil
      self
    end

    def inspect = _inspect_sources(@sources)
  end
end
