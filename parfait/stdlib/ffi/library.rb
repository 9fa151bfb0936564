# frozen_string_literal: true

module FFI
  # What a module gets by `extend FFI::Library`.
  module Library
    CURRENT_PROCESS = FFI::CURRENT_PROCESS
    LIBC = Platform::LIBC
    FlagsMap = {
      global: DynamicLibrary::RTLD_GLOBAL, local: DynamicLibrary::RTLD_LOCAL, lazy: DynamicLibrary::RTLD_LAZY,
      now: DynamicLibrary::RTLD_NOW
    }.freeze

    # The modules that have names of their own for types, which their Structs may use.
    NAMING = []
    private_constant :NAMING

    def self.__named(name) = NAMING.reverse_each.find { |mod| mod.name == name }

    def ffi_lib(*names)
      raise LoadError, "library names list must not be empty" if names.empty?

      @ffi_libs = names.map do |name|
        next DynamicLibrary.open(nil, nil) if CURRENT_PROCESS.equal?(name)

        DynamicLibrary.__first_of(Array(name), @ffi_lib_flags)
      end
    end

    def ffi_libraries = @ffi_libs || raise(LoadError, "no library specified")
    def ffi_lib_flags(*flags) = @ffi_lib_flags = flags.inject(0) { |all, flag| all | FlagsMap[flag] }
    def ffi_convention(convention = nil) = @ffi_convention = convention || @ffi_convention || :default
    def function_names(name, _types) = [name.to_s]

    # `attach_function name, [c_name,] parameters, result, [options]`
    def attach_function(name, *rest)
      c_name = String === rest[0] || ::Symbol === rest[0] ? rest.shift : name
      parameters, result, options = rest
      raise ArgumentError, "wrong number of arguments (given #{rest.size + 1}, expected 3..5)" if rest.size < 2

      parameters = parameters.map { |parameter| find_type(parameter) }
      options = { type_map: @ffi_typedefs, enums: @ffi_enums }.merge(options || {})
      result = find_type(result)
      symbol = find_symbol(c_name.to_s)
      if parameters.last == Type::VARARGS
        VariadicInvoker.new(symbol, parameters, result, options).attach(self, name)
      else
        Function.new(result, parameters, symbol, options).attach(self, name)
      end
    end

    # `attach_variable name, [c_name,] type`
    def attach_variable(name, c_name = name, type)
      symbol = find_symbol(c_name.to_s)
      if Class === type && type < Struct
        struct = type.new(symbol)
        Parfait::Native.define_on(self, name.to_sym, proc { struct })
      else
        field = StructLayout::Field.new(name, 0, find_type(type))
        Parfait::Native.define_on(self, name.to_sym, proc { field.get(symbol) })
        writer = proc { |value| (@ffi_variables ||= {})[name] = field.put(symbol, value) }
        Parfait::Native.define_on(self, :"#{name}=", writer)
      end
      symbol
    end

    # `callback [name,] parameters, result`
    def callback(name = nil, parameters, result)
      parameters = parameters.map { |parameter| find_type(parameter) }
      raise ArgumentError, "callbacks cannot have variadic parameters" if parameters.include?(Type::VARARGS)
      raise TypeError, ":string is not allowed as return type of callbacks" if find_type(result) == Type::STRING

      type = FunctionType.new(find_type(result), parameters, enums: @ffi_enums)
      name ? typedef(type, name) : type
    end

    def typedef(old, name, items = nil)
      return ::Array === name ? enum(name) : enum(name, items) if old == :enum

      NAMING << self unless @ffi_typedefs
      type = find_type(old)
      (@ffi_typedefs ||= {})[name] = type
    end

    def enum(*arguments) = add_enum(Enum, arguments)
    def bitmask(*arguments) = add_enum(Bitmask, arguments)
    def enum_type(name) = @ffi_enums&.find(name)
    def enum_value(symbol) = @ffi_enums&.__map_symbol(symbol)

    def find_type(type)
      return type.by_ref if Class === type && type < Struct && !(DataConverter === type)

      FFI.find_type(type, @ffi_typedefs)
    end

    private

    def find_symbol(name)
      symbol = nil
      ffi_libraries.find { |library| symbol = library.find_symbol(name) }
      symbol || raise(NotFoundError.new(name, ffi_libraries.map(&:name)))
    end

    # `enum [type,] [name,] [items]`, or the items alone.
    def add_enum(kind, arguments)
      native = Type === arguments[0] ? [arguments.shift] : []
      name = arguments.shift if ::Symbol === arguments[0] && ::Array === arguments[1]
      enum = kind.new(*native, ::Array === arguments[0] ? arguments[0] : arguments, name)
      (@ffi_enums ||= Enums.new) << enum
      typedef(enum, name) if name
      enum
    end
  end
end
