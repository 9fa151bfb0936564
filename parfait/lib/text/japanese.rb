# frozen_string_literal: true

module Parfait
  # Between Unicode and EUC-JP, Shift_JIS and Windows-31J.
  #
  # A *cell* is an index into `Risc.table(:japanese)`, which has rows of 94: first those of Windows-31J, and then those
  # of JIS X 0212. The other two encodings have only the standard's rows of the first part.
  module Japanese
    ROW = 94
    SUPPLEMENT = 120 * ROW
    CELLS = SUPPLEMENT + (ROW * ROW)
    # From the byte of a half-width katakana to its code.
    KANA_OFFSET = 0xff61 - 0xa1
    HORIZONTAL_BAR = 0x2015

    # The code in Unicode of a character past ASCII, or nil.
    def self.to_unicode(encoding, code)
      lead = (code >> 8) & 0xff
      trail = code & 0xff
      euc = encoding == Codec::EUC_JP
      return trail <= 0xdf ? trail + KANA_OFFSET : nil if lead == (euc ? 0x8e : 0)
      return code_of((code > 0xffff ? SUPPLEMENT : 0) + ((lead - 0xa1) * ROW) + trail - 0xa1, false) if euc

      cell = ((lead - (lead < 0xa0 ? 0x81 : 0xc1)) * 2 * ROW) + trail - (trail < 0x7f ? 0x40 : 0x41)
      code_of(cell, encoding == Codec::WINDOWS_31J)
    end

    # The reverse.
    def self.from_unicode(encoding, code)
      euc = encoding == Codec::EUC_JP
      return code - KANA_OFFSET + (euc ? 0x8e00 : 0) if code >= 0xff61 && code <= 0xff9f

      cell = code > 0xffff ? -1 : Risc.tag(Risc.load_u16(cells(encoding == Codec::WINDOWS_31J), code)) - 1
      return nil if cell < 0 || (cell >= SUPPLEMENT && !euc)
      return (cell < SUPPLEMENT ? 0xa1a1 : 0x8fa1a1) + ((cell % SUPPLEMENT / ROW) << 8) + (cell % ROW) if euc

      lead = cell / (2 * ROW)
      trail = cell % (2 * ROW)
      ((lead + (lead < 0x1f ? 0x81 : 0xc1)) << 8) + trail + (trail < 0x3f ? 0x40 : 0x41)
    end

    def self.code_of(cell, windows)
      unless windows
        return nil if cell / ROW == 12 || (cell >= 84 * ROW && cell < SUPPLEMENT)

        code = standard_code(cell)
        return code if code
      end
      code = Risc.tag(Risc.load_u16(Risc.table(:japanese), cell))
      code == 0 ? nil : code
    end

    # Where the standard and Windows disagree.
    def self.standard_code(cell)
      case cell
      when 28 then 0x2014
      when 32 then 0x301c
      when 33 then 0x2016
      when 60 then 0x2212
      when 80 then 0xa2
      when 81 then 0xa3
      when 137 then 0xac
      when SUPPLEMENT + 116 then 0x7e
      end
    end

    # For each code of the first plane, one more than its first cell. Windows never writes its rows 88 to 93.
    def self.cells(windows) = windows ? @windows_cells ||= find_cells(true) : @standard_cells ||= find_cells(false)

    def self.find_cells(windows)
      table = Bytes.make(0x20000)
      ((windows ? SUPPLEMENT : CELLS) - 1).downto(0) do |cell|
        code = (cell < 88 * ROW || cell >= ROW * ROW) && code_of(cell, windows)
        Risc.store_u16(table, code, Risc.untag(cell + 1)) if code
      end
      Risc.store_u16(table, HORIZONTAL_BAR, Risc.word(29))
      table
    end
  end
end
