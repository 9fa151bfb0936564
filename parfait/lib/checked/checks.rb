# frozen_string_literal: true

module Parfait
  # In a checked build, the compiler calls one of these before each primitive that could read or write wild memory.
  module Checks
    signature %i[value value], :value, inline: false, checks_stack: false, allocates: false
    def self.slot(object, declarer)
      klass = Risc.object?(object) && !Risc.unset?(object) ? Risc.peek_value(Risc.bits(object))._core_class : nil
      klass = klass._parent_class until klass.nil? || Risc.same?(klass, declarer)
      stop("a slot of an object that has no such slot") if klass.nil?
    end

    signature %i[value], :value, inline: false, checks_stack: false, allocates: false
    def self.small(value) = Risc.small?(value) || stop("a value that is not a small Integer")

    signature %i[value], :value, inline: false, checks_stack: false, allocates: false
    def self.float(value) = Risc.float?(value) || stop("a value that is not a Float")

    signature %i[value], :value, inline: false, checks_stack: false, allocates: false
    def self.sized(object)
      tail?(object) || words_of(object) <= Marker::RAW || stop("an object that has no capacity")
    end

    # A SharedTail's view has no header to check against.
    signature %i[value], :value, inline: true
    def self.tail?(bytes) = !Risc.object?(bytes) && !Risc.below?(Risc.bits(bytes), Start.image_base)

    signature %i[value word word], :value, inline: false, checks_stack: false, allocates: false
    def self.element(storage, index, _width)
      stop("an element of what is not a Storage") if words_of(storage) != Marker::STORAGE
      stop("an element beyond a Storage") unless Risc.below?(index, Risc.untag(Risc.capacity(storage)))
    end

    # The rest of the last word is there to be used, so that loops can go a word at a time.
    signature %i[value word word], :value, inline: false, checks_stack: false, allocates: false
    def self.data(bytes, index, width)
      return if tail?(bytes)

      stop("data of what is not a Bytes") if words_of(bytes) != Marker::RAW
      room = (Risc.untag(Risc.capacity(bytes)) + (Risc::WORD_BYTES - 1)) & -Risc::WORD_BYTES
      stop("data beyond a Bytes") unless Risc.below?(index, room) && (index + 1) * width <= room
    end

    signature %i[value], :word, inline: true
    def self.words_of(object)
      Risc.object?(object) && !Risc.unset?(object) ? Marker.words_of(Risc.bits(object)) : Risc.word(1)
    end

    # Leaves by `resume`, since the report allocates and the callers may not.
    signature %i[value], :value, inline: false, checks_stack: false, allocates: false
    def self.stop(reason)
      # In the boot, the interpreter shows the calls.
      Risc.unreachable if State.get(State::BOOT_CURSOR) != 0
      message = Risc.current_message
      State.set(State::SYSTEM_CALLER, message)
      Risc.resume(message, Risc.code(:Checks, :report), reason)
    end

    signature %i[value], :value, inline: false, checks_stack: false
    def self.report(reason)
      State.set(State::DISABLED, 1)
      calls = Unwind.flatten(Unwind.locations_from(State.get(State::SYSTEM_CALLER))).first(8)
      abandon("check failed: #{reason}#{calls.map { |call| "\n  #{describe(call)}" }.join}\n")
    end

    def self.describe(call)
      body = call._location_body
      return call._text unless body._in_library

      "#{body._library_prefix}#{body._body_name}#{" at line #{call._location_line}" if call._location_line > 0}"
    end

    # Ends the program by a signal, as the wild access might have.
    signature %i[value], :value, inline: false, checks_stack: false, allocates: false
    def self.abandon(text)
      Risc.syscall(:write, 2, Risc.address(text._bytes), Risc.untag(text._bytesize))
      Risc.unreachable
    end
  end
end
