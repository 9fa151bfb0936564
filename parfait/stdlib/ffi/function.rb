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

    def initialize(result, parameters, enums: nil, variadic: false)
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
        @places.all?(&:in_register?)
    end

    # The Array becomes that of what must stay alive until C has returned.
    def call(function, arguments, block)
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

    def fill_in(arguments, block)
      return arguments.insert(@block_index, block) if block && @block_index && arguments.size == @places.size - 1

      raise ArgumentError, "wrong number of arguments (#{arguments.size} for #{@places.size})"
    end
  end
  private_constant :Signature

  class FunctionType < Type
    attr_reader :result_type, :param_types, :__signature

    def initialize(result, parameters, options = nil)
      super(Pointer::SIZE, Pointer::SIZE)
      @result_type = FFI.find_type(result)
      @param_types = parameters.map { |parameter| FFI.find_type(parameter) }.freeze
      @__signature = Signature.new(@result_type, @param_types, enums: options&.[](:enums))
    end

    def __get(address, offset) = Function.allocate.__adopt(self, Type::POINTER.__get(address, offset))
    def __give(address, offset, value) = __pass(address, offset, value)

    def __pass(address, offset, value)
      Type::POINTER.__pass(address, offset, value.nil? || Pointer === value ? value : function_for(value))
    end

    def __for_field(value)
      return value if value.nil? || Function === value

      value.respond_to?(:call) ? function_for(value) : raise(TypeError, "wrong type (expected Proc or Function)")
    end

    private

    # C may call it for as long as the program keeps the Proc, so it is the Proc that holds the Function.
    def function_for(callable)
      made = callable.instance_variable_get(:@__ffi_callback__)&.find { |function| function.__type.equal?(self) }
      made || @for_frozen&.[](callable) || keep(callable, Function.allocate.__adopt(self, callable))
    end

    def keep(callable, function)
      return (@for_frozen ||= {}.compare_by_identity)[callable] = function if callable.frozen?

      others = callable.instance_variable_get(:@__ffi_callback__)
      callable.instance_variable_set(:@__ffi_callback__, [*others, function])
      function
    end
  end

  CallbackInfo = FunctionInfo = FunctionType

  # A C function that Ruby can call, or a Ruby one that C can.
  class Function < Pointer
    attr_reader :__type

    def initialize(result, parameters, target = nil, options = nil, &block)
      options = target if block
      __adopt(FunctionType.new(result, parameters, options), block || target)
    end

    def __adopt(type, target)
      @__type = type
      @signature = type.__signature
      return __cover(target.address, nil, 1, target, target.__mode) if Pointer === target
      raise TypeError, "wrong argument type #{target.class}, expected pointer or proc" unless target.respond_to?(:call)

      __cover(Parfait::Callbacks.thunk(self), nil, 1, target, nil)
    end

    def call(*arguments, &block) = __invoke(arguments, block)

    def attach(mod, name)
      function = self
      body = proc { |*arguments, &block| function.__invoke(arguments, block) }
      Parfait::Shortcuts.attach(mod, name.to_sym, self, body)
      self
    end

    def autorelease? = true
    alias autorelease autorelease?
    def free = self

    def __invoke(arguments, block)
      raise NullPointerError, "invalid memory read at address=#{hexadecimal}" if @mode == :null

      @signature.call(@address, arguments, block)
    end

    def __answer(frame) = @signature.answer(frame, @signature.receive(frame, @owner))
    def __direct_address(sorts) = (@address if @signature.direct?(sorts.split))
  end

  # After the fixed arguments, it takes a type and a value for each of the others.
  class VariadicInvoker
    def initialize(function, parameters, result, options)
      @function = function
      @fixed = parameters.reject { |type| type == Type::VARARGS }
      @result = result
      @options = options
      @signatures = {}
    end

    def call(*arguments, &block)
      pairs = arguments.drop(@fixed.size).each_slice(2).to_a
      names = pairs.map { |name, _| name }
      signature = @signatures[names] ||= signature_for(names)
      signature.call(@function.address, arguments.first(@fixed.size) + pairs.map { |_, value| value }, block)
    end

    def attach(mod, name)
      invoker = self
      Parfait::Shortcuts.define(mod, name.to_sym, proc { |*arguments, &block| invoker.call(*arguments, &block) })
      self
    end

    private

    def signature_for(names)
      types = names.map { |name| promoted(FFI.find_type(name, @options[:type_map])) }
      Signature.new(@result, @fixed + types, enums: @options[:enums], variadic: true)
    end

    def promoted(type)
      case type
      when Type::FLOAT32 then Type::FLOAT64
      when Type::INT8, Type::INT16 then Type::INT32
      when Type::UINT8, Type::UINT16 then Type::UINT32
      else type
      end
    end
  end

  class Type
    Function = FunctionType
  end
end
