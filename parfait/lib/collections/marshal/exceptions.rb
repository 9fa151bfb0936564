# frozen_string_literal: true

module Parfait
  # What the core exceptions know, under the names that CRuby's Marshal gives it.
  module MarshalExceptions
    # The parts of the errors of conversion, in the order in which they hold them.
    UNCONVERTED = %i[source_encoding destination_encoding error_char].freeze
    BAD_SEQUENCE = %i[source_encoding destination_encoding error_bytes readagain_bytes incomplete_input].freeze

    def self.fields(error)
      fields = { mesg: error._error_message, bt: error.backtrace }.update(details(error))
      fields[:cause] = error.cause if error.cause
      places = error._backtrace_places && Backtraces.lines(error._backtrace_places)
      fields[:bt_locations] = places == fields[:bt] ? fields[:bt] : places if places
      fields
    end

    def self.details(error)
      case error
      when NoMethodError then { name: error._missing_name, args: error.args, private_call?: error.private_call? }
      when NameError then { name: error._missing_name }
      when SystemCallError then { errno: error._error_number }
      when SystemExit then { status: error._exit_status }
      when SignalException then { signo: error._signal_number }
      when StopIteration then { result: error._result }.compact
      when UncaughtThrowError then { tag: error._thrown_tag, value: error._thrown_value }
      when KeyError then given({ key: error._missing_key, receiver: error._key_receiver })
      when NoMatchingPatternKeyError then given({ matchee: error._matchee, key: error._unmatched_key })
      when Encoding::UndefinedConversionError then conversion(error._unconverted, UNCONVERTED)
      when Encoding::InvalidByteSequenceError then conversion(error._bad_sequence, BAD_SEQUENCE)
      else {}
      end
    end

    def self.given(kept) = kept.compact.transform_values { |detail| detail._item(0) }

    def self.conversion(parts, names)
      return {} unless parts

      { source_encoding_name: parts._at(0)&.name, destination_encoding_name: parts._at(1)&.name }
        .update(names.zip(parts).to_h)
    end

    def self.restore(error, fields)
      error._error_message = fields[:mesg]
      error._error_cause = fields[:cause]
      error.set_backtrace(fields[:bt])
      restore_details(error, fields)
    end

    def self.restore_details(error, fields)
      case error
      when NameError then restore_name(error, fields)
      when SystemCallError then error._error_number = integer(fields[:errno])
      when SystemExit then error._exit_status = integer(fields[:status])
      when SignalException then error._signal_number = integer(fields[:signo])
      when StopIteration then error._result = fields[:result]
      when UncaughtThrowError
        error._thrown_tag = fields[:tag]
        error._thrown_value = fields[:value]
      when KeyError
        error._missing_key = kept(fields, :key)
        error._key_receiver = kept(fields, :receiver)
      when NoMatchingPatternKeyError
        error._unmatched_key = kept(fields, :key)
        error._matchee = kept(fields, :matchee)
      when Encoding::UndefinedConversionError then error._unconverted = fields.values_at(*UNCONVERTED)
      when Encoding::InvalidByteSequenceError then error._bad_sequence = fields.values_at(*BAD_SEQUENCE)
      end
    end

    def self.restore_name(error, fields)
      error._missing_name = fields[:name]
      return unless NoMethodError === error

      error._missing_arguments = fields[:args]
      error._private_call = fields[:private_call?]
    end

    def self.integer(field) = field && Convert.to_int32(field)
    def self.kept(fields, name) = fields.key?(name) ? Details.keep(fields[name]) : nil
  end
end
