# frozen_string_literal: true

module Parfait
  # The names of CRuby's encodings that the library lacks. Were they simply unknown, `File.open` would pass over
  # one and read other text.
  module MissingEncodings
    NAMES = " utf8-mac big5 big5-hkscs big5-uao cesu-8 cp949 emacs-mule euc-kr euc-tw gb18030 gbk iso-8859-11 " \
            "koi8-u ibm720 cp720 ibm737 cp737 ibm775 cp775 cp850 ibm850 ibm852 cp852 ibm855 cp855 ibm857 cp857 " \
            "ibm860 cp860 ibm861 cp861 ibm862 cp862 ibm863 cp863 ibm864 cp864 ibm865 cp865 ibm869 cp869 " \
            "windows-1258 cp1258 gb1988 maccenteuro maccroatian maccyrillic macgreek maciceland macroman " \
            "macromania macthai macturkish macukraine cp950 big5-hkscs:2008 cp951 ibm037 ebcdic-cp-us " \
            "stateless-iso-2022-jp eucjp-ms euc-jp-ms cp51932 euc-jis-2004 euc-jisx0213 euckr euctw gb2312 euc-cn " \
            "euccn gb12345 cp936 iso-2022-jp-2 iso2022-jp2 cp50220 cp50221 iso8859-11 tis-620 macjapanese macjapan " \
            "utf-8-mac utf-8-hfs utf8-docomo sjis-docomo utf8-kddi sjis-kddi iso-2022-jp-kddi " \
            "stateless-iso-2022-jp-kddi utf8-softbank sjis-softbank "

    # Nil for a name that CRuby does not know either.
    def self.refuse(name)
      Risc.cold
      return nil if name._find_byte(32, 0) || !NAMES._find_bytes(" #{name._in_ascii_case(Casing::DOWN)} ", 0)

      raise NotImplementedError, "solder does not have the encoding #{name}"
    end
  end
end
