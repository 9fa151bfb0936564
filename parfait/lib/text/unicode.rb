# frozen_string_literal: true

module Parfait
  # Reads the Unicode tables. `parfait/src/tables.rs` makes them and describes their formats.
  module Unicode
    def self.printable?(code) = member?(Risc.table(:printable), code)
    def self.alphabetic?(code) = member?(Risc.table(:alphabetic), code)
    def self.digit?(code) = member?(Risc.table(:digit), code)

    def self.member?(edges, code) = rank(edges, 0, 1, Risc.capacity(edges) >> 2, code) & 1 == 1
    def self.entry(table, index) = Risc.tag(Risc.load_u32(table, index))

    # How many records begin with a code up to this one. They are `stride` words each, from word `first`.
    def self.rank(table, first, stride, count, code)
      low = Risc.word(0)
      high = Risc.untag(count)
      while low < high
        middle = (low + high) >> 1
        if Risc.load_u32(table, (middle * Risc.untag(stride)) + Risc.untag(first)) <= Risc.untag(code)
          low = middle + 1
        else
          high = middle
        end
      end
      Risc.tag(low)
    end

    # The word index of the run of a case table that maps a code, or nil.
    def self.case_run(table, code)
      run = (rank(table, 0, 4, Risc.capacity(table) >> 4, code) - 1) * 4
      return nil if run < 0

      distance = code - entry(table, run)
      stride = half(table, run + 1, 1)
      distance & (stride - 1) == 0 && distance < half(table, run + 1, 0) * stride ? run : nil
    end

    def self.half(table, index, which) = Risc.tag(Risc.load_u16(table, (index * 2) + which))

    # A signed word that is known to be small.
    def self.shift(table, run) = Risc.tag((Risc.load_u32(table, run + 2) ^ 0x80000000) - 0x80000000)

    # Yields the one to three codes that a case table maps a code to.
    def self.map_case(table, code)
      run = case_run(table, code)
      yield run ? code + shift(table, run) : code
      follower = 0
      while run && follower < 2 && half(table, run + 3, follower) != 0
        yield half(table, run + 3, follower)
        follower += 1
      end
    end

    # Yields each code that a case table changes.
    def self.each_mapped(table)
      run = 0
      while run < Risc.capacity(table) >> 2
        half(table, run + 1, 0).times { |index| yield entry(table, run) + (index * half(table, run + 1, 1)), run }
        run += 4
      end
    end

    def self.simple_fold(code)
      table = Risc.table(:simply_folded_case)
      (run = case_run(table, code)) ? code + shift(table, run) : code
    end

    # The codes at which a property starts and stops holding, or nil if there is none of that name.
    def self.property(name)
      bytes = Risc.table(:properties)
      table = String._from_bytes(bytes, Risc.capacity(bytes), Codec::BINARY)
      key = "/#{name}/"
      at = 0
      while at < table._bytesize
        gaps = at + table._byte(at) + 3
        stop = gaps + table._byte(gaps - 2) + (table._byte(gaps - 1) << 8)
        return edges(table, gaps, stop) if table._part(at + 1, table._byte(at))._find_bytes(key, 0)

        at = stop
      end
      nil
    end

    def self.edges(table, at, stop)
      list = []
      code = shift = 0
      while at < stop
        byte = table._byte(at)
        code += (byte & 0x7f) << shift
        shift = byte < 0x80 ? 0 : shift + 7
        list._push(code) if shift == 0
        at += 1
      end
      list
    end

    # Whether `from_byte` and `to_byte` know an encoding.
    def self.charset?(encoding)
      encoding >= Codec::ISO_8859_1 && (encoding - Codec::ISO_8859_1) * 256 < Risc.capacity(Risc.table(:charsets))
    end

    # The code of a byte of a single-byte encoding, or nil.
    def self.from_byte(encoding, byte)
      return byte if byte < 0x80

      code = Risc.tag(Recoding.upper_half(Risc.untag(encoding), Risc.untag(byte)))
      code == 0 ? nil : code
    end

    def self.to_byte(encoding, code)
      return code if code < 0x80

      byte = Risc.tag(Recoding.upper_byte(Risc.untag(encoding), Risc.untag(code)))
      byte == 0 ? nil : byte
    end
  end
end
