# frozen_string_literal: true

module FFI
  # The types of one C function, with the place of each.
  class Signature
    # A place whose values a converter translates.
    class Converted
      def initialize(type, inner)
        @type = type
        @inner = inner
      end

      def store(frame, value) = @inner.store(frame, @type.to_native(value, nil))
      def give(frame, value) = @inner.give(frame, @type.to_native(value, nil))
      def load(frame) = @type.from_native(@inner.load(frame), nil)
      def provide(frame) = @inner.provide(frame)
      def adopt(memory) = @type.from_native(@inner.adopt(memory), nil)
    end

    # A place for a number, which may be given as the name that one of a module's enums has for it.
    class Named
      def initialize(enums, inner)
        @enums = enums
        @inner = inner
      end

      def store(frame, value) = @inner.store(frame, Symbol === value ? @enums.__map_symbol(value) : value)
      def load(frame) = @inner.load(frame)
      def in_register? = @inner.in_register?
    end

    def initialize(result, parameters, options, variadic: false)
      enums = options&.[](:enums)
      @blocking = options&.[](:blocking)
      convention = Convention.for(variadic)
      @types = [result, *parameters]
      @result = place(result) do |native|
        convention.result(native).tap { |inner| @indirect = Convention::Indirect === inner }
      end
      @places = parameters.map do |type|
        raise ArgumentError, "Invalid parameter type: #{type.inspect}" unless passable?(type)

        inner = place(type) { |native| convention.argument(native) }
        enums && Type.__whole?(type) ? Named.new(enums, inner) : inner
      end
      @stacked = convention.stacked_bytes
      callbacks = parameters.each_index.select { |index| FunctionType === parameters[index] }
      @block_index = callbacks.first if callbacks.size == 1
      @spare = nil
    end

    # Whether a direct call with these sorts of result and arguments does the same.
    def direct?(sorts)
      sorts.size == @types.size && @types.zip(sorts).all? { |type, sort| type.__passes_as?(sort) } &&
        @places.all?(&:in_register?) && !@blocking
    end

    # The Array becomes that of what must stay alive until C has returned.
    def call(function, arguments, block)
      refuse_to_block if @blocking && Parfait::Blocking.shared?
      count = @places.size
      fill_in(arguments, block) if arguments.size != count
      memory = @spare || MemoryPointer.new(Parfait::Native.frame_stacked + @stacked)
      @spare = nil
      frame = memory.address
      index = 0
      while index < count
        arguments[index] = @places[index].store(frame, arguments[index])
        index += 1
      end
      room = @result.provide(frame) if @indirect
      Parfait::Native.call_with(function, frame, @stacked)
      result = room ? @result.adopt(room) : @result.load(frame)
      @spare = memory
      result
    end

    # Calls Ruby with the arguments that C has put in a frame.
    def receive(frame, callable)
      case @places.size
      when 0 then callable.call
      when 1 then callable.call(@places[0].load(frame))
      when 2 then callable.call(@places[0].load(frame), @places[1].load(frame))
      else callable.call(*arguments(frame))
      end
    end

    def arguments(frame) = @places.map { |place| place.load(frame) }
    def answer(frame, result) = @result.give(frame, result)

    private

    def place(type, &) = Type::Mapped === type ? Converted.new(type, place(type.native_type, &)) : yield(type)
    def passable?(type) = !(ArrayType === type || type == Type::VOID || type == Type::VARARGS)

    # C may be waiting for one of those threads, which would then never run.
    def refuse_to_block
      raise NotImplementedError, "solder cannot run other threads during a call of C; " \
                                 "leave out `blocking: true` if they may wait until it returns"
    end

    def fill_in(arguments, block)
      return arguments.insert(@block_index, block) if block && @block_index && arguments.size == @places.size - 1

      raise ArgumentError, "wrong number of arguments (#{arguments.size} for #{@places.size})"
    end
  end
  private_constant :Signature
end
