# frozen_string_literal: true

module FFI
  # The procedure call standards: where each argument of one call goes, and its result. Calls, callbacks and exports
  # all ask here.
  #
  # A place is an offset in a *frame*, which holds the core registers, the floating-point ones and the stacked
  # arguments. Each kind of place has `store` and `load` for arguments, and `give` for the result of a callback.
  class Convention
    WORD = Parfait::Native.word_bytes
    DOUBLES = Parfait::Native.frame_doubles
    STACKED = Parfait::Native.frame_stacked

    # A number or a pointer.
    class Single
      def initialize(type, offset)
        @type = type
        @offset = offset
      end

      def store(frame, value) = @type.__pass(frame, @offset, value)
      def give(frame, value) = @type.__give(frame, @offset, value)
      def load(frame) = @type.__get(frame, @offset)
      def in_register? = @offset < STACKED
    end

    # A struct. Each piece has its offset in the frame, its offset in the struct and its size.
    class Pieces
      def initialize(type, pieces)
        @type = type
        @pieces = pieces
      end

      def store(frame, value)
        source = @type.__memory_of(value).__address
        @pieces.each { |offset, inside, size| Parfait::Native.move(frame, offset, source, inside, size) }
        value
      end

      def give(frame, value)
        return store(frame, value) unless value.nil?

        @pieces.each { |offset, _, size| Parfait::Native.clear(frame + offset, size) }
      end

      def load(frame)
        memory = MemoryPointer.new(@type.size)
        @pieces.each { |offset, inside, size| Parfait::Native.move(memory.address, inside, frame, offset, size) }
        @type.struct_class.new(memory)
      end
    end

    # A struct in the caller's memory, of which the frame has the address.
    class Indirect
      def initialize(type, offset)
        @type = type
        @offset = offset
      end

      def store(frame, value) = fill(provide(frame), value)
      def load(frame) = adopt(MemoryPointer.new(@type.size).__copy_from__(target(frame), @type.size))
      def give(frame, value) = value.nil? ? target(frame).clear : fill(target(frame), value)

      # For a result, the caller makes room before the call, and has the struct there after it.
      def provide(frame) = Type::POINTER.__pass(frame, @offset, MemoryPointer.new(@type.size))
      def adopt(memory) = @type.struct_class.new(memory)

      private

      def fill(memory, value) = memory.__copy_from__(@type.__memory_of(value), @type.size)
      def target(frame) = Type::POINTER.__get(frame, @offset).slice(0, @type.size)
    end

    def self.for(variadic) = WORD == 4 ? Arm32.new(variadic) : Arm64.new

    def initialize
      @core = 0
      @stack = 0
    end

    # The stack stays aligned to two words.
    def stacked_bytes = round(@stack, 2 * WORD)

    # It must be asked for before any argument, and is then where the first argument would be.
    def result(type)
      return Indirect.new(type, result_address) if StructByValue === type && !fits_result?(type)

      dup.argument(type)
    end

    private

    def round(number, step) = (number + step - 1) / step * step

    # The size of each member, if the type is up to four floating-point numbers of one size.
    def float_size(type)
      size = type.__floats&.size
      size if size && type.size <= 4 * size
    end

    def place(type, pieces) = StructByValue === type ? Pieces.new(type, pieces) : Single.new(type, pieces[0][0])

    def in_core(size)
      offset = @core * WORD
      @core += round(size, WORD) / WORD
      [offset, 0, size]
    end

    def on_stack(type, inside = 0)
      offset = round(@stack, type.alignment > WORD ? 2 * WORD : WORD)
      @stack = offset + round(type.size - inside, WORD)
      [STACKED + offset, inside, type.size - inside]
    end

    # AAPCS, with floating-point registers unless the function is variadic.
    class Arm32 < Convention
      CORE = 4
      SINGLES = 16

      def initialize(variadic)
        super()
        @variadic = variadic
        # A bit for each single register that is taken. A later float may fill a gap before a double.
        @taken = 0
      end

      def argument(type)
        size = float_size(type)
        place(type, size ? [in_floats(type, size / 4)] : in_core_or_stack(type))
      end

      private

      def float_size(type) = @variadic ? nil : super
      def fits_result?(type) = float_size(type) || type.size <= WORD
      def result_address = in_core(WORD)[0]

      def in_floats(type, step)
        count = type.size / 4
        mask = (1 << count) - 1
        first = 0.step(SINGLES - count, step).find { |index| @taken.nobits?(mask << index) }
        @taken |= first ? mask << first : -1
        first ? [DOUBLES + (4 * first), 0, type.size] : on_stack(type)
      end

      def in_core_or_stack(type)
        @core = round(@core, 2) if type.alignment > WORD
        room = (CORE - @core) * WORD
        return [in_core(type.size)] if type.size <= room
        return [in_core(room), on_stack(type, room)] if room.positive? && @stack.zero?

        @core = CORE
        [on_stack(type)]
      end
    end

    # AAPCS64, which treats variadic arguments as any others.
    class Arm64 < Convention
      CORE = 8
      VECTORS = 8

      def initialize
        super
        @vectors = 0
      end

      def argument(type)
        size = float_size(type)
        return place(type, in_vectors(type, size)) if size
        return Indirect.new(type, in_core_or_stack(Type::POINTER)[0]) if type.size > 2 * WORD

        place(type, [in_core_or_stack(type)])
      end

      private

      def fits_result?(type) = float_size(type) || type.size <= 2 * WORD
      def result_address = CORE * WORD

      def in_vectors(type, size)
        raise NotImplementedError, "solder cannot pass a 128-bit long double" if size > 8

        first = @vectors
        @vectors += type.size / size
        return [on_stack(type)] if @vectors > VECTORS

        (first...@vectors).map { |index| [DOUBLES + (8 * index), (index - first) * size, size] }
      end

      def in_core_or_stack(type)
        @core = round(@core, 2) if type.alignment > WORD
        return in_core(type.size) if type.size <= (CORE - @core) * WORD

        @core = CORE
        on_stack(type)
      end
    end
  end
  private_constant :Convention
end
