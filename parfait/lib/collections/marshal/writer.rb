# frozen_string_literal: true

module Parfait
  # `Marshal.dump`. Each value is a Tag and its contents. Symbols and objects are numbered as they appear, and
  # are written by number from then on.
  class MarshalWriter
    slots :output, :symbols, :objects, :object_count, :encoding_names, :room

    # `limit` is how deep objects may nest, or negative for any depth.
    def _dump_all(object, limit)
      @output = "\x04\x08".b
      @symbols = {}
      @objects = {}.compare_by_identity
      @object_count = 0
      @encoding_names = {}
      @room = limit
      _write(object)
      @output
    end

    def _tag(tag) = @output._append_byte(tag)

    # Small numbers take one byte. Others have a count of bytes, negated for a negative number.
    def _number(number)
      return @output._append_byte((number + (5 * (number <=> 0))) & 255) if number > -124 && number < 123

      count = (number.bit_length + 7) / 8
      @output._append_byte((number < 0 ? -count : count) & 255)
      count.times { |index| @output._append_byte((number >> (8 * index)) & 255) }
    end

    def _text(string)
      _number(string._bytesize)
      @output._append_part(string, 0, string._bytesize)
    end

    def _write(object)
      raise ArgumentError, "exceed depth limit" if @room == 0

      @room -= 1
      case object
      when nil then _tag(Tag::NIL)
      when true then _tag(Tag::TRUE)
      when false then _tag(Tag::FALSE)
      when Symbol then _symbol(object)
      when Integer then _integer(object)
      else _link(object) || _write_object(object)
      end
      @room += 1
    end

    def _link(object)
      number = @objects[object]
      return false unless number

      _tag(Tag::LINK)
      _number(number)
      true
    end

    def _remember(object)
      @objects[object] = @object_count
      @object_count += 1
    end

    def _symbol(symbol)
      number = @symbols[symbol]
      if number
        _tag(Tag::SYMBOL_LINK)
        return _number(number)
      end
      @symbols[symbol] = @symbols.size
      _with_attributes(symbol.name.ascii_only? ? {} : _encoding_attributes(symbol.encoding)) do
        _tag(Tag::SYMBOL)
        _text(symbol.name)
      end
    end

    def _integer(number)
      if number.bit_length <= 30
        _tag(Tag::SHORT_INTEGER)
        return _number(number)
      end
      return if number.bit_length > 62 && _link(number)

      _remember(number)
      _tag(Tag::LONG_INTEGER)
      _tag(number < 0 ? Tag::MINUS : Tag::PLUS)
      hex = number.abs.to_s(16)
      hex = hex.rjust((hex.length + 3) / 4 * 4, "0")
      _number(hex.length / 4)
      @output << [hex].pack("H*").reverse
    end

    def _write_object(object)
      return _user_object(object) if _offers?(object, :marshal_dump)
      return _user_bytes(object) if _offers?(object, :_dump)

      _remember(object)
      case object
      when Float then _float(object)
      when Module then _module(object)
      when String then _write_string(object)
      when Regexp then _core(object, Regexp, _encoding_attributes(object.encoding)) { _regexp(object) }
      when Array
        Stock.bare?(object, Array) ? _array(object) : _core(object, Array, {}) { _array(object) }
      when Hash then _core(object, Hash, object._keywords ? { K: true } : {}) { _hash(object) }
      when Struct, Data then _with_attributes(_variables(object)) { _record(object) }
      when Rational then _pair(object, object.numerator, object.denominator)
      when Complex then _pair(object, object.real, object.imaginary)
      else _plain(object)
      end
    end

    def _offers?(object, name)
      stock = Objects.stock?(object, :respond_to?) && Objects.stock?(object, :respond_to_missing?)
      return Objects.responds?(object, name) if stock

      Objects.responds?(object, :respond_to?) && object.respond_to?(name, true)
    end

    def _user_object(object)
      _remember(object)
      state = object.__send__(:marshal_dump)
      _tag(Tag::USER_OBJECT)
      _class_name(object)
      _write(state)
    end

    def _pair(number, first, second)
      _tag(Tag::USER_OBJECT)
      _class_name(number)
      _write([first, second])
    end

    def _user_bytes(object)
      bytes = object.__send__(:_dump, @room)
      raise TypeError, "_dump() must return string" unless String === bytes

      attributes = _encoding_attributes(bytes.encoding).update(_variables(bytes), MarshalForms.take_attributes(bytes))
      _with_attributes(attributes) do
        _tag(Tag::USER_BYTES)
        _class_name(object)
        _text(bytes)
      end
      _remember(object)
    end

    def _float(float)
      _tag(Tag::FLOAT)
      _text(MarshalForms.float_text(float))
    end

    def _module(mod)
      raise TypeError, "singleton class can't be dumped" if mod._singleton

      path = _path(mod)
      _with_attributes(path.ascii_only? ? {} : _encoding_attributes(path.encoding)) do
        _tag(Class === mod ? Tag::CLASS : Tag::MODULE)
        _text(path)
      end
    end

    def _core(object, base, attributes)
      _with_attributes(attributes.update(_variables(object))) do
        _extensions(object)
        unless Risc.same?(Objects.class_of(object), base)
          _tag(Tag::SUBCLASSED)
          _class_name(object)
        end
        yield
      end
    end

    def _write_string(string)
      bare = string._plain? && string._encoding == Codec::UTF_8
      return _core(string, String, _encoding_attributes(string.encoding)) { _string_bytes(string) } unless bare

      _tag(Tag::ATTRIBUTED)
      _string_bytes(string)
      _number(1)
      _symbol(:E)
      _tag(Tag::TRUE)
    end

    def _string_bytes(string)
      _tag(Tag::STRING)
      _text(string)
    end

    def _regexp(regexp)
      _tag(Tag::REGEXP)
      _text(regexp.source)
      @output._append_byte(regexp.options & 255)
    end

    def _array(array)
      size = array._size
      _tag(Tag::ARRAY)
      _number(size)
      array._each_own do |element|
        _write(element)
        raise "array modified during dump" unless array._size == size
      end
    end

    def _hash(hash)
      raise TypeError, "can't dump hash with default proc" if hash._default_proc

      if hash._identity
        _tag(Tag::SUBCLASSED)
        _symbol(:Hash)
      end
      _tag(hash._default.nil? ? Tag::HASH : Tag::DEFAULTED_HASH)
      _number(hash._size)
      hash._each_pair do |key, value|
        _write(key)
        _write(value)
      end
      _write(hash._default) unless hash._default.nil?
    end

    def _record(record)
      _extensions(record)
      _tag(Tag::RECORD)
      _class_name(record)
      _fields(Records.as_hash(record))
    end

    def _plain(object)
      klass = Objects.class_of(object)
      raise TypeError, "can't dump #{IO === object ? IO : MatchData}" if IO === object || MatchData === object
      raise TypeError, "no _dump_data is defined for class #{klass}" unless MarshalForms.plain?(klass)

      _extensions(object)
      _tag(Tag::OBJECT)
      _class_name(object)
      _fields(MarshalForms.fields(object).update(_variables(object)))
    end

    def _extensions(object)
      singleton = Objects.lookup_class(object)
      return unless singleton._singleton
      raise TypeError, "singleton can't be dumped" if singleton._first_method || !Variables.names(singleton).empty?

      (Ancestry.list(singleton) - Ancestry.list(Objects.class_of(object)) - [singleton])._each_own do |mod|
        raise TypeError, "can't dump anonymous class #{mod}" if Constants.temporary?(mod)

        _tag(Tag::EXTENDED)
        _symbol(_path(mod).to_sym)
      end
    end

    def _class_name(object) = _symbol(_path(Objects.class_of(object)).to_sym)

    def _path(mod)
      raise TypeError, "can't dump anonymous #{Class === mod ? "class" : "module"} #{mod}" if Constants.temporary?(mod)

      path = mod._module_name
      raise TypeError, "#{path} can't be referred to" unless Risc.same?(MarshalReader.resolve(path), mod)

      path
    end

    def _variables(object) = Variables.names(object).to_h { |name| [name, Variables.get(object, name)] }

    def _encoding_attributes(encoding)
      return {} if encoding == Encoding::BINARY
      return { E: encoding == Encoding::UTF_8 } if encoding == Encoding::UTF_8 || encoding == Encoding::US_ASCII

      { encoding: (@encoding_names[encoding] ||= encoding.name.b) }
    end

    def _with_attributes(attributes)
      _tag(Tag::ATTRIBUTED) unless attributes.empty?
      yield
      _fields(attributes) unless attributes.empty?
    end

    def _fields(fields)
      _number(fields.size)
      fields._each_pair do |name, value|
        _symbol(name)
        if Risc.same?(name, :E) && (value == true || value == false)
          _tag(value ? Tag::TRUE : Tag::FALSE)
        else
          _write(value)
        end
      end
    end
  end
end
