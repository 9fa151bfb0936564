# frozen_string_literal: true

module Parfait
  # A fixed number of values. The runtime also uses it as an immutable list.
  class Storage
    signature %i[value], :value, inline: true
    def self.make(capacity) = ValueRuns.filled(capacity, nil)

    # The caller fills it before it allocates again.
    signature %i[value], :value, inline: true
    def self.unfilled(capacity)
      unless Risc.small?(capacity) && Risc.small_below?(capacity, Heap::LARGEST_BYTES / Risc::WORD_BYTES)
        SharedBytes.refuse
      end
      storage = Heap.allocate(_instance_type, cell_bytes(Risc.untag(capacity)))
      Risc.poke_value(Risc.bits(storage), Risc::CAPACITY_OFFSET, capacity)
      storage
    end

    # A method that asks this, and leaves the other case to a call at its very end, needs no Message.
    signature %i[word], :value, inline: true
    def self.at_hand?(capacity) = Risc.below?(capacity, Risc::MAX_INLINE_WORDS) && Heap.at_hand?(cell_bytes(capacity))

    # As `unfilled`, for one that is at hand.
    signature %i[word], :value, inline: true
    def self.take_at_hand(capacity)
      cell = Heap.take_at_hand(cell_bytes(capacity))
      Risc.poke_value(cell, 0, _instance_type)
      Risc.poke_value(cell, Risc::CAPACITY_OFFSET, Risc.tag(capacity))
      Risc.from_bits(cell)
    end

    signature %i[word], :word, inline: true
    def self.cell_bytes(capacity) = Heap.rounded((capacity << Risc::WORD_SHIFT) + Risc::DATA_OFFSET)

    def _item_count = Risc.capacity(self)
    def _item(index) = Risc.load_element(self, index)
    def _set_item(index, item) = Risc.store_element(self, index, item)

    def _each_item
      Risc.counting
      index = 0
      while index < _item_count
        yield _item(index), index
        index += 1
      end
    end

    def _item_index(wanted)
      _each_item { |item, index| return index if Risc.same?(item, wanted) }
      nil
    end

    def _resized(count)
      copy = Storage.make(count)
      _each_item { |item, index| copy._set_item(index, item) if index < count }
      copy
    end

    def _with_item(added, position = _item_count)
      Risc.counting
      copy = Storage.make(_item_count + 1)
      _each_item { |item, index| copy._set_item(index < position ? index : index + 1, item) }
      copy._set_item(position, added)
      copy
    end

    def _without_item(position)
      Risc.counting
      copy = Storage.make(_item_count - 1)
      _each_item { |item, index| copy._set_item(index < position ? index : index - 1, item) if index != position }
      copy
    end

    def _item_array
      array = []
      _each_item { |item| array._push(item) }
      array
    end
  end

  # A fixed number of raw bytes: the DataObject beneath Strings and big Integers.
  class Bytes
    signature %i[value], :value, inline: false
    def self.make(capacity)
      bytes = unfilled(capacity)
      size = Heap.rounded(Risc.untag(capacity) + Risc::DATA_OFFSET)
      Heap.fill(Risc.address(bytes), Risc.bits(bytes) + size, 0) unless Heap.zeroed?(size)
      bytes
    end

    signature %i[value], :value, inline: true
    def self.unfilled(capacity)
      Heap.refuse unless Risc.small?(capacity) && Risc.small_below?(capacity, Heap::LARGEST_BYTES)
      bytes = Heap.allocate(_instance_type, Risc.untag(capacity) + Risc::DATA_OFFSET)
      Risc.poke_value(Risc.bits(bytes), Risc::CAPACITY_OFFSET, capacity)
      bytes
    end
  end

  # The variables that a block shares with the code around it and that either may assign.
  class Frame
  end

  # One variable in the image.
  class Cell
  end
end
