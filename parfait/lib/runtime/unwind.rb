# frozen_string_literal: true

module Parfait
  # The place that a `break` or `return` in a Proc goes to. It is thrown like an exception, and
  # the handler that made it knows it.
  class Jump
    slots :jump_live, :jump_value
  end

  # Walks the chain of Messages. Each one's Type gives its size, which leads to the caller, and a
  # record for each of its calls, which is found by the return address in the callee's Message.
  module Unwind
    signature %i[word], :word, inline: true
    def self.caller_of(message) = message + Risc.peek_word(Risc.peek_word(message), Risc::MESSAGE_BYTES_OFFSET)

    signature %i[word word], :word
    def self.call_record(message, return_address)
      type = Risc.peek_word(message)
      low = Risc.word(0)
      high = Risc.peek_word(type, Risc::CALL_COUNT_OFFSET)
      while low < high
        middle = (low + high) >> 1
        if Risc.below?(return_address, Risc.peek_word(type + Risc::FIRST_CALL_OFFSET + middle * Risc::CALL_BYTES))
          high = middle
        else
          low = middle + 1
        end
      end
      low == 0 ? low : type + Risc::FIRST_CALL_OFFSET + (low - 1) * Risc::CALL_BYTES
    end

    # Goes on at the nearest handler with an exception or a Jump.
    signature %i[value], :value, inline: false
    def self.throw(thrown)
      message = Risc.current_message
      limit = State.get(Risc::STACK_LIMIT_OFFSET)
      until (address = Risc.peek_word(message, Risc::MESSAGE_RETURN_OFFSET)) == 0
        limit = Risc.peek_word(message, Risc::LINK_LIMIT_OFFSET) if link?(message)
        message = caller_of(message)
        record = call_record(message, address)
        next if record == 0 || Risc.peek_word(record, Risc::CALL_HANDLER_OFFSET) == 0

        restore_limit(limit)
        Risc.poke_value(Risc.state, Risc::THROWN_OFFSET, thrown)
        Risc.resume(message, Risc.peek_word(record, Risc::CALL_HANDLER_OFFSET), nil)
      end
      Start.fail("a break or return crossed the edge of a fiber") if Stacks.on_main?
      restore_limit(limit)
      Risc.resume(caller_of(message), State.get(State::ESCAPE), thrown)
    end

    # Whether a Message joins two Segments of a fiber's stack.
    signature %i[word], :value, inline: true
    def self.link?(message) = Risc.peek_word(message) == message + Risc::LINK_TYPE_OFFSET

    # `reason` is :break or :return.
    def self.jump(target, value, reason)
      @reason = reason
      raise stray_jump(value) unless target&._jump_live

      target._jump_value = value
      throw(target)
    end

    # The error for the latest `jump`, whose target has ended or is in another fiber.
    def self.stray_jump(value)
      explain(LocalJumpError.new(@reason == :break ? "break from proc-closure" : "unexpected return"), @reason, value)
    end

    def self.explain(error, reason, value)
      Variables.set(error, :@reason, reason)
      Variables.set(error, :@exit_value, value)
      error
    end

    signature %i[word], :value
    def self.location_of(record) = Risc.peek_value(record, Risc::CALL_LOCATION_OFFSET)

    # The Location of every call in progress, innermost first. Cheap: `frames` does the rest later.
    signature [], :value, inline: false
    def self.locations = locations_from(Risc.current_message)

    signature %i[word], :value, inline: true
    def self.locations_from(message)
      found = []
      until (address = Risc.peek_word(message, Risc::MESSAGE_RETURN_OFFSET)) == 0
        message = caller_of(message)
        record = call_record(message, address)
        next if record == 0 || Risc.peek_word(record, Risc::CALL_LOCATION_OFFSET) == 0

        found._push(location_of(record))
      end
      found
    end

    # The Location of the program's innermost call, or nil during the boot.
    signature [], :value, inline: false
    def self.innermost_call
      message = Risc.current_message
      until (address = Risc.peek_word(message, Risc::MESSAGE_RETURN_OFFSET)) == 0
        message = caller_of(message)
        record = call_record(message, address)
        next if record == 0 || Risc.peek_word(record, Risc::CALL_LOCATION_OFFSET) == 0

        location = location_of(record)
        location = location._inlined_at while location&._location_body&._in_library
        return location if location
      end
      nil
    end

    # What a backtrace shows of `locations`: a Backtrace::Location for each frame. A
    # library method shows, at its caller's line, if the program called it or it is an `each`.
    def self.frames(locations)
      Risc.counting
      frames = []
      place = nil
      called_by_program = false
      all = flatten(locations)
      while all._size > 0
        location = all._pop
        next unless Location === location

        body = location._location_body
        place = location unless body._in_library
        if place && (!body._in_library || (shown?(body) && (called_by_program || Risc.same?(body._body_name, :each))))
          frames._push(Thread::Backtrace::Location._frame(place, location))
        end
        called_by_program = !body._in_library unless body._in_library && passes_on?(body._body_name)
      end
      frames._reverse_part(0, frames._size)
    end

    def self.passes_on?(name)
      Risc.same?(name, :new) || Risc.same?(name, :call) || Risc.same?(name, :send) || Risc.same?(name, :__send__)
    end

    def self.shown?(body)
      case body._body_name
      when :yield then !body._library_prefix&._same_bytes?("Proc#")
      # CRuby has instructions for these.
      when :<<, :[], :[]= then !built_in_operator?(body._library_prefix, body._body_name)
      when :raise, :fail, :call, :new, :send, :__send__, :method_missing, :const_missing, :caller, :caller_locations,
           :each_caller_location
        false
      else true
      end
    end

    def self.built_in_operator?(prefix, name)
      prefix && (prefix._same_bytes?("Array#") || prefix._same_bytes?(Risc.same?(name, :<<) ? "String#" : "Hash#"))
    end

    def self.flatten(locations)
      all = []
      locations._each_indexed do |location, _|
        while Location === location
          all._push(location)
          location = location._inlined_at
        end
      end
      all
    end

    # How far the limit is lowered to make room for the exception itself.
    OVERFLOW_ROOM = 0x6000

    # Its own Message may lie below the limit, so it is `throw` that takes the room away again.
    signature [], :value, inline: false, checks_stack: false
    def self.stack_overflow
      if State.get(Risc::STACK_LIMIT_OFFSET) == Heap::ALARM
        State.set(Risc::STACK_LIMIT_OFFSET, State.get(State::MAIN_LIMIT))
        Heap.refuse
      end
      Risc.unreachable if State.get(State::OVERFLOWING) != 0
      State.set(State::OVERFLOWING, 1)
      State.add(Risc::STACK_LIMIT_OFFSET, -OVERFLOW_ROOM) if Stacks.on_main?
      raise_overflow
    end

    signature [], :value, inline: false
    def self.raise_overflow = raise(SystemStackError, "stack level too deep")

    signature %i[word], :value, inline: true
    def self.restore_limit(limit)
      limit += OVERFLOW_ROOM if State.get(State::OVERFLOWING) != 0 && Stacks.on_main?
      State.set(State::OVERFLOWING, 0)
      State.set(Risc::STACK_LIMIT_OFFSET, limit)
    end
  end
end
