# frozen_string_literal: true

module Psych
  # What a scalar without quotes or a tag means. The block is told of each class that a safe load may refuse.
  module Scalars
    WORDS = {
      "~" => nil, "null" => nil, "" => nil, "yes" => true, "true" => true, "on" => true, "no" => false,
      "false" => false, "off" => false, ".inf" => Float::INFINITY, "+.inf" => Float::INFINITY,
      "-.inf" => -Float::INFINITY, ".nan" => Float::NAN
    }.freeze
    INTEGER = /\A[-+]?(?:0b[_,]*[01][01_,]*|0[_,]*[0-7][0-7_,]*|0|[1-9](?:[_,]?\d)*|0x[_,]*\h[\h_,]*)\z/
    FLOAT = /\A[-+]?(?:\d[\d_,]*\.\d*|\.\d+)(?:[eE][-+]\d+)?\z/
    BASE_SIXTY = /\A[-+]?\d[\d_]*(?::[0-5]?\d){1,2}(\.[\d_]*)?\z/
    DATE = /\A\d{4}-(?:1[012]|0?\d)-(?:[12]\d|3[01]|0?\d)\z/
    TIME =
      /\A(-?\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|\s+)(\d\d?):(\d\d):(\d\d(?:\.\d*)?)(?:\s*(?:(Z)|([-+])(\d\d?):?(\d\d)?))?\z/

    class << self
      def resolve(text, strict_integer: false, parse_symbols: true, &permit)
        return WORDS[text.downcase] if text.bytesize <= 5 && WORDS.key?(text.downcase)
        return symbol(text, &permit) if parse_symbols && text.match?(/\A:./)
        return text unless text.match?(/\A[-+.\d]/)
        return Integer(text.delete(",_")) if text.match?(INTEGER) && !(strict_integer && text.include?(","))
        return Float(text.delete(",_").sub(/\.(?!\d)/, "")) if text.match?(FLOAT)
        return base_sixty(text) if text.match?(BASE_SIXTY)

        moment(text, &permit) || text
      end

      def symbol(text)
        name = text[/\A:(["'])(.*)\1/, 2]&.delete_prefix(":") || text[1..]
        yield "Symbol", name
        name.to_sym
      end

      def base_sixty(text)
        text.split(":").zip([3600, 60, 1]).sum { |part, unit| (text.include?(".") ? part.to_f : part.to_i) * unit }
      end

      def moment(text)
        return yield("Date") && Date.strptime(text, "%F", Date::GREGORIAN) if text.match?(DATE)

        text.match?(TIME) && yield("Time") && time(text)
      rescue ArgumentError
        nil
      end

      def time(text)
        *fields, second, utc, sign, hours, minutes = TIME.match(text).captures
        time = Time.utc(*fields.map(&:to_i), second.to_r)
        return utc ? time : time.localtime unless sign

        offset = ((hours.to_i * 3600) + (minutes.to_i * 60)) * "#{sign}1".to_i
        (time - offset).localtime(offset)
      end
    end
  end
  private_constant :Scalars
end
