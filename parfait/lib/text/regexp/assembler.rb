# frozen_string_literal: true

module Parfait
  module Pattern
    # A byte offset in a program's code or data.
    class Label
      slots :label_offset, :in_data

      def initialize(offset, in_data)
        @label_offset = offset
        @in_data = in_data
      end
    end

    # Lays out instructions, and after them the tables and texts that they name.
    class Assembler
      slots :program_words, :references, :program_data, :tables, :utf8

      def initialize(utf8)
        @utf8 = utf8
        @program_words = []
        @references = []
        @program_data = String._buffer(512, Codec::BINARY)
        @tables = {}
      end

      def offset = @program_words._size * Risc::WORD_BYTES
      def label = Label.new(nil, false)
      def here = Label.new(offset, false)
      def bind(label) = label._label_offset = offset

      # Operands are Integers and Labels.
      def _emit(op, first = nil, second = nil, third = nil, fourth = nil, fifth = nil)
        start = offset
        @program_words._push(op)
        first && operand(first, start) && second && operand(second, start) && third && operand(third, start) &&
          fourth && operand(fourth, start) && fifth && operand(fifth, start)
      end

      def operand(value, start)
        return @program_words._push(value) if Risc.small?(value)

        @references._push(@program_words._size)._push(value)
        @program_words._push(-start)
      end

      def data(string)
        label = Label.new(@program_data._bytesize, true)
        @program_data._append_part(string, 0, string._bytesize)._append_bytes(0, -string._bytesize % Risc::WORD_BYTES)
        label
      end

      def table_for_set(set) = @tables[set._edges] ||= table(set_table(set), set.beyond_ascii?)
      def table_with_high_bytes(set) = @tables[[set._edges, true]] ||= data(set_table(set))

      def set_table(set)
        table = String._buffer(256, Codec::BINARY)
        set.each_range do |first, stop|
          break if first > 0xff

          table._append_bytes(0, first - table._bytesize)._append_bytes(1, (stop > 0xff ? 0x100 : stop) - first)
        end
        table._append_bytes(0, 256 - table._bytesize)
      end

      def table_for_mask(mask)
        @tables[mask] ||= begin
          high = mask[NON_ASCII]
          table = String._buffer(256, Codec::BINARY)._append_bytes(0, 128)._append_bytes(high, 128)
          4.times { |part| spread(table, part * 32, mask >> (part * 32)) }
          table(table, high == 1)
        end
      end

      def spread(table, at, mask)
        bits = Integers.to_word(mask)
        to = ByteRuns.at(table._bytes, at)
        stop = to + 32
        while to != stop
          # Multiplying sends each of four bits to a byte of its own.
          Risc.poke_u32(to, 0, ((bits & 15) * 0x204081) & ByteRuns::LOW_BITS)
          bits >>= 4
          to += 4
        end
      end

      # In UTF-8, only first bytes of characters are in a table.
      def table(bytes, beyond_ascii)
        bytes._truncate(128)._append_bytes(0, 64)._append_bytes(beyond_ascii ? Op::PARTLY : 0, 64) if @utf8
        data(bytes)
      end

      def members(set)
        @tables[[set._edges]] ||= begin
          words = [set._edges.size] + set._edges
          data(String._from_bytes(pack(words, 0), words._size * Risc::WORD_BYTES, Codec::BINARY))
        end
      end

      def pack(words, extra_bytes)
        bytes = Bytes.make((words._size * Risc::WORD_BYTES) + extra_bytes)
        index = 0
        while index < words._size
          Risc.store_word(bytes, index, Risc.untag(words._at(index)))
          index += 1
        end
        bytes
      end

      # The matcher reads a word past every instruction, so one more ends the code.
      def finish
        _emit(Op::FAIL)
        while @references._size > 0
          label = @references._pop
          index = @references._pop
          @program_words._put(index, @program_words._at(index) + label._label_offset + (label._in_data ? offset : 0))
        end
        bytes = pack(@program_words, @program_data._bytesize)
        Bytes.copy(bytes, offset, @program_data._bytes, 0, @program_data._bytesize)
        bytes
      end
    end
  end
end
