# frozen_string_literal: true

module ObjectSpace
  # A map by identity that keeps neither its keys nor its values alive.
  class WeakMap
    include Enumerable

    slots :weak_table

    def self._allocate
      map = Risc.instantiate(self)
      map._weak_table = WeakTable.make
      map
    end

    def [](key) = @weak_table._lookup(key)&._target

    def []=(key, value)
      @weak_table._assign(key, Weak.to(value))
      nil
    end

    def key?(key)
      reference = @weak_table._lookup(key)
      reference ? !reference._gone? : false
    end
    alias include? key?
    alias member? key?

    def delete(key)
      value = self[key]
      return block_given? ? yield(key) : nil unless key?(key)

      @weak_table._discard(key)
      value
    end

    def keys = @weak_table._live_pairs.map { |pair| pair._at(0) }
    def values = @weak_table._live_pairs.map { |pair| pair._at(1) }
    def size = @weak_table._live_pairs._size
    alias length size

    def each
      @weak_table._live_pairs.each { |key, value| yield key, value }
      self
    end
    alias each_pair each

    def each_key
      keys.each { |key| yield key }
      self
    end

    def each_value
      values.each { |value| yield value }
      self
    end

    def inspect
      parts = @weak_table._live_pairs.map do |pair|
        pair.map { |object| Weak.lasting?(object) ? Inspection.of(object) : Descriptions.plain(object) }.join(" => ")
      end
      "#{Descriptions.opening(self)}#{": " unless parts.empty?}#{parts.join(", ")}>"
    end
  end

  # A map by `eql?` that does not keep its keys alive.
  class WeakKeyMap
    # `buckets` takes a hash code to an Array of entries, each a Weak for the key and the value.
    slots :buckets, :purge_size

    def self._allocate = Risc.instantiate(self).clear

    def [](key) = _entry_in(@buckets[Hashing.of(key)], key)&._at(1)
    def key?(key) = _entry_in(@buckets[Hashing.of(key)], key) ? true : false
    def getkey(key) = _entry_in(@buckets[Hashing.of(key)], key)&._at(0)&._target

    def []=(key, value)
      raise ArgumentError, "WeakKeyMap keys must be garbage collectable" if Weak.lasting?(key)

      code = Hashing.of(key)
      _purge if @buckets._size >= @purge_size
      bucket = @buckets[code] ||= []
      bucket.reject! { |entry| entry._at(0)._gone? }
      entry = _entry_in(bucket, key)
      entry ? entry._put(1, value) : bucket._push([Weak.to(key), value])
      value
    end

    def delete(key)
      bucket = @buckets[Hashing.of(key)]
      entry = _entry_in(bucket, key)
      return block_given? ? yield(key) : nil unless entry

      bucket.reject! { |other| Risc.same?(other, entry) }
      entry._at(1)
    end

    def clear
      @buckets = {}
      @purge_size = WeakTable::SMALLEST_PURGE
      self
    end

    def inspect
      _purge
      "#{Descriptions.opening(self)} size=#{@buckets.sum { |_, bucket| bucket._size }}>"
    end

    def _entry_in(bucket, key)
      bucket&.find do |entry|
        other = entry._at(0)._target
        other && (Risc.same?(other, key) || key.eql?(other))
      end
    end

    def _purge
      @buckets = @buckets.reject { |_, bucket| bucket.delete_if { |entry| entry._at(0)._gone? }.empty? }
      @purge_size = (@buckets._size * 2) + WeakTable::SMALLEST_PURGE
    end
  end
end
