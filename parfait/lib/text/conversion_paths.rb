# frozen_string_literal: true

module Parfait
  # The other ways in which a Converter is described: by flags, and by the list of its steps.
  module ConversionPaths
    def self.options(flags)
      known = Encoding::Converter
      xml = :text if flags & known::XML_TEXT_DECORATOR != 0
      xml = :attr if flags & known::XML_ATTR_CONTENT_DECORATOR != 0
      undefined = flags & known::UNDEF_MASK
      if (xml == :attr) != (flags & known::XML_ATTR_QUOTE_DECORATOR != 0) ||
         xml.nil? == (undefined == known::UNDEF_HEX_CHARREF)
        raise NotImplementedError, "solder takes the flags for XML only in the sets that the `xml:` option stands for"
      end

      { invalid: (:replace if flags & known::INVALID_MASK == known::INVALID_REPLACE), xml:,
        undef: (:replace if undefined == known::UNDEF_REPLACE),
        universal_newline: flags & known::UNIVERSAL_NEWLINE_DECORATOR != 0,
        crlf_newline: flags & known::CRLF_NEWLINE_DECORATOR != 0, cr_newline: flags & known::CR_NEWLINE_DECORATOR != 0,
        lf_newline: flags & known::LF_NEWLINE_DECORATOR != 0 }
    end

    # The source, the destination and the options that a list of steps stands for.
    def self.arguments(path)
      pairs, decorators = Convert.to_ary(path).partition { |step| Array === step }
      options = decorators.to_h do |name|
        case (name = Convert.to_str(name))
        when "universal_newline", "crlf_newline", "cr_newline", "lf_newline" then [name.to_sym, true]
        when "xml_text_escape" then %i[xml text]
        when "xml_attr_content_escape", "xml_attr_quote" then %i[xml attr]
        else raise ArgumentError, "decoration failed: #{name}"
        end
      end
      pairs.empty? ? ["", "", options] : [pairs.first.first, pairs.last.last, options]
    end

    # Decorators work on the last text in the path that agrees with ASCII.
    def self.steps(coder)
      numbers = coder._from_number == coder._to_number ? [] : [coder._from_number, Codec::UTF_8, coder._to_number].uniq
      numbers.delete(Codec::UTF_8) if numbers.size == 3 && (numbers - [Codec::EUC_JP, Codec::SHIFT_JIS]).size == 1
      steps = numbers.map { |number| Encoding._numbered(number) }.each_cons(2).to_a
      decorators = { text: %w[xml_text_escape], attr: %w[xml_attr_content_escape xml_attr_quote] }[coder._xml] || []
      decorators += ["#{coder._newline}_newline"] if coder._newline
      steps.insert(Codec.ascii_compatible?(coder._to_number) ? -1 : -2, *decorators.map { |name| name._unfrozen_copy })
    end
  end
end
