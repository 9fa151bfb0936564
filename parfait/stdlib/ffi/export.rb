# frozen_string_literal: true

require "ffi"

module FFI
  # What a module gets by `extend FFI::Export`. It is solder's own, and serves `solder build --emit obj` and `shared`.
  module Export
    # The objects that C holds. C has their addresses, and one that is not listed here is refused.
    module Held
      @entries = {}

      def self.retain(object)
        bits = Parfait::Native.bits_of(object)
        (@entries[bits] ||= [object, 0])[1] += 1 unless Parfait::Native.immediate?(object)
        bits
      end

      def self.release(object)
        return if Parfait::Native.immediate?(object)

        bits = Parfait::Native.bits_of(object)
        @entries.delete(bits) if ((@entries[bits] || refuse)[1] -= 1).zero?
      end

      def self.find(bits)
        return Parfait::Native.from_bits(bits) if Parfait::Native.immediate_bits?(bits)

        error = Parfait::Guest.latest_error
        @entries[bits]&.first || (error if Parfait::Native.bits_of(error) == bits) || refuse
      end

      def self.refuse = raise(ArgumentError, "C does not hold this object: it was released, or is not of this library")
    end

    # `:object`
    class AnyObject < Type
      def __get(address, offset) = Held.find(Parfait::Native.get_word(address, offset))
      def __put(address, offset, object) = Parfait::Native.put_word(address, offset, Held.retain(object))
    end

    # `:string`. A result lasts until the next one.
    class Text < Type
      def __get(address, offset) = Type::STRING.__get(address, offset)&.force_encoding(Encoding::UTF_8)

      def __put(address, offset, text)
        @latest = Type::STRING.__pass(address, offset, text && Parfait::System.text(text).dup)
      end
    end

    word = Pointer::SIZE
    OWN_TYPES = { object: AnyObject.new(word, word), string: Text.new(word, word) }.freeze

    # C passes the arguments and then the address for the result, and gets back an error or null.
    class Entry
      def initialize(receiver, name, parameters, result)
        types = [*parameters, result].map { |type| OWN_TYPES[type] || FFI.find_type(type) }
        @receiver = receiver
        @name = name
        @result = types.pop
        @result = nil if @result == Type::VOID
        @signature = Signature.new(Type::POINTER, @result ? types << Type::ULONG : types, nil)
      end

      def __answer(frame)
        arguments = @signature.arguments(frame)
        place = @result ? arguments.pop : 0
        result = @receiver.__send__(@name, *arguments)
        @result.__put(place, 0, result) unless place.zero?
      end
    end

    private_constant :Held, :AnyObject, :Text, :OWN_TYPES, :Entry

    # `export_function c_name, [name,] parameters, result`, for a method of the module itself.
    def export_function(c_name, name = c_name, parameters, result)
      Parfait::Guest.export(c_name.to_s.b, Entry.new(self, name, parameters, result))
      c_name
    end

    # What every library has. The compiler puts the library's name before each, and `template.h` declares them.
    module Interface
      extend Export

      class << self
        def start = nil
        def retain(object) = Held.retain(object)
        def release(object) = Held.release(object)
        def constant(name) = Object.const_get(name)
        def same(value) = value
        def from_bytes(bytes, length) = (length.zero? ? +"" : bytes.read_bytes(length)).force_encoding(Encoding::UTF_8)

        def deliver(receiver, name, count, list)
          arguments = Array.new(count) { |index| Held.find(list.get_ulong(index * Pointer::SIZE)) }
          Kernel.instance_method(:public_send).bind_call(receiver, name, *arguments)
        end

        def bytes(string, start)
          unless String === string
            raise TypeError, "wrong argument type #{Parfait::Convert.describe(string)} (expected String)"
          end

          start.write_pointer(Parfait::Native.terminated(string))
          string.bytesize
        end
      end

      export_function :_start, :start, [], :void
      export_function :_retain, :retain, [:object], :void
      export_function :_release, :release, [:object], :void
      export_function :_send, :deliver, %i[object string int pointer], :object
      export_function :_constant, :constant, [:string], :object
      export_function :_bytes, :bytes, %i[object pointer], :size_t
      export_function :_from_bytes, :from_bytes, %i[pointer size_t], :object
      export_function :_from_integer, :same, [:int64], :object
      export_function :_from_double, :same, [:double], :object
      export_function :_to_integer, :same, [:object], :int64
      export_function :_to_double, :same, [:object], :double
    end
    private_constant :Interface
  end
end
