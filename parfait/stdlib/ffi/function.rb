# frozen_string_literal: true

module FFI
  class FunctionType < Type
    attr_reader :result_type, :param_types, :__signature

    def initialize(result, parameters, options = nil)
      super(Pointer::SIZE, Pointer::SIZE)
      @result_type = FFI.find_type(result)
      @param_types = parameters.map { |parameter| FFI.find_type(parameter) }.freeze
      @__signature = Signature.new(@result_type, @param_types, options)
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
      Signature.new(@result, @fixed + types, @options, variadic: true)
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
