# frozen_string_literal: true

class Symbol
  # hidden_name   it names a hidden method, and no String interns to it
  # global_cell   the Global of this name, once there is one
  # lacking_type  the last base Type that `Dispatch.lacks?` said yes for, as of the change `lacking_since`
  # The others start lists of what must hear when a method or constant of this name changes.
  slots :string, :hidden_name, :next_symbol, :global_cell, :selectors, :assumptions, :constant_sites,
        :foreseen_assignments, :lacking_type, :lacking_since
end

module Parfait
  # The table of Symbols. The compiler links those that it makes into the list at `@newest`; the
  # index is built from that list when a program first needs it.
  module Symbols
    MOST_STEPS = 20_000

    def self.intern(string) = find(string) || add(string)

    def self.find(string)
      found = among_newest(string) unless @index
      return found if found

      index_new_symbols
      @index._item(position(string))
    end

    # The program's own names are the newest, and a few searches of them are quicker than making the index.
    def self.among_newest(string)
      Risc.counting
      @steps ||= 0
      each_symbol do |symbol|
        break if @steps > MOST_STEPS

        @steps += 1
        return symbol if spells?(symbol._string, string)
      end
      nil
    end

    def self.spells?(name, string)
      size = string._bytesize
      Risc.same?(name._bytesize, size) && Bytes.compare(name._bytes, 0, string._bytes, 0, size) == 0 &&
        (name._encoding == string._encoding || (name._encoding == 2 && string._ascii?))
    end

    def self.add(string)
      text = String._from_bytes(Bytes.make(string._bytesize), string._bytesize,
                                string.ascii_only? ? 2 : string._encoding)
      Bytes.copy(text._bytes, 0, string._bytes, 0, string._bytesize)
      symbol = Risc.instantiate(Symbol)
      symbol._string = Objects.freeze(text)
      symbol._next_symbol = @newest
      @newest = symbol
    end

    def self.each_symbol
      symbol = @newest
      while symbol
        yield symbol
        symbol = symbol._next_symbol
      end
    end

    def self.index_new_symbols
      Risc.counting
      symbol = @newest
      until Risc.same?(symbol, @indexed)
        @count = (@count || 0) + 1
        return rebuild if @index.nil? || @count * 2 > @index._item_count

        @index._set_item(position(symbol._string), symbol)
        symbol = symbol._next_symbol
      end
      @indexed = @newest
    end

    def self.rebuild
      Risc.counting
      @count = 0
      each_symbol { @count += 1 }
      capacity = 64
      capacity *= 2 while capacity < @count * 3
      @index = Storage.make(capacity)
      each_symbol { |symbol| @index._set_item(position(symbol._string), symbol) }
      @indexed = @newest
    end

    def self.position(string)
      Risc.counting
      mask = @index._item_count - 1
      place = Hashing.bytes(string._bytes, string._bytesize) & mask
      place = (place + 1) & mask while (symbol = @index._item(place)) && !spells?(symbol._string, string)
      place
    end
  end

  # A global variable. A new one holds nil.
  class Global
    # global_rules   its GlobalRules, unless it is a plain one
    slots :global_name, :global_value, :global_assigned, :global_rules

    def self.named(name)
      name._global_cell ||= Risc.instantiate(Global)
      name._global_cell._global_name ||= name
      name._global_cell
    end
  end
end
