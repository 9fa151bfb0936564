# frozen_string_literal: true

module Parfait
  # The names of CRuby's encodings that the library lacks. Were they simply unknown, `File.open` would pass over
  # one and read other text.
  module MissingEncodings
    # Each with its aliases. Libraries list these and compare with them, so they have constants.
    WITH_CONSTANTS = %w[
      UTF8-MAC=UTF-8-MAC=UTF-8-HFS Big5 Big5-HKSCS=Big5-HKSCS:2008 Big5-UAO CESU-8 CP949 Emacs-Mule EUC-KR=eucKR
      EUC-TW=eucTW GB18030 GBK=CP936 ISO-8859-11=ISO8859-11 KOI8-U IBM720=CP720 IBM737=CP737 IBM775=CP775
      CP850=IBM850 IBM852 CP852 IBM855 CP855 IBM857=CP857 IBM860=CP860 IBM861=CP861 IBM862=CP862 IBM863=CP863
      IBM864=CP864 IBM865=CP865 IBM869=CP869 Windows-1258=CP1258 GB1988 macCentEuro macCroatian macCyrillic macGreek
      macIceland macRoman macRomania macThai macTurkish macUkraine CP950 CP951 stateless-ISO-2022-JP
      eucJP-ms=euc-jp-ms CP51932 EUC-JIS-2004=EUC-JISX0213 GB2312=EUC-CN=eucCN GB12345 TIS-620 MacJapanese=MacJapan
      UTF8-DoCoMo SJIS-DoCoMo UTF8-KDDI SJIS-KDDI stateless-ISO-2022-JP-KDDI UTF8-SoftBank SJIS-SoftBank
    ].freeze
    DUMMIES = "ibm037 ebcdic-cp-us iso-2022-jp-2 iso2022-jp2 cp50220 cp50221 iso-2022-jp-kddi"
    NAMES = " #{WITH_CONSTANTS.join(" ").tr("=A-Z", " a-z")} #{DUMMIES} ".freeze

    # Nil for a name that CRuby does not know either.
    def self.refuse(name)
      Risc.cold
      return nil if name._find_byte(32, 0) || !NAMES._find_bytes(" #{name._in_ascii_case(Casing::DOWN)} ", 0)

      raise NotImplementedError, "solder does not have the encoding #{name}"
    end
  end
end

class Encoding
  MissingEncodings::WITH_CONSTANTS.each do |names|
    name, *others = names.split("=")
    encoding = Risc.instantiate(Encoding)._describe(Codec::LACKING, name, others.join(" ")).freeze
    spellings = [name, *others].map { |one| one.tr(":-", "_") }
    constants = spellings.flat_map { |one| [one.upcase, *(one[0].upcase + one[1..] if one.count("A-Z") > 0)] }
    constants.uniq.each { |constant| Constants.set(Encoding, constant.to_sym, encoding) }
  end

  def _usable = Risc.same?(@number, Codec::LACKING) ? MissingEncodings.refuse(@name) : self
end
