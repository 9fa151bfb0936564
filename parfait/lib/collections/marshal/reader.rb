# frozen_string_literal: true

module Parfait
  # `Marshal.load`: the reverse of MarshalWriter. Lengths in the input are never trusted with an allocation.
  class MarshalReader
    # input    a String, read at `offset`; or, when `offset` is nil, an IO, from which no byte too many is taken
    # open     the objects whose contents are still being read, if there is a callback
    slots :input, :offset, :symbols, :objects, :open, :callback, :freezes

    def self.resolve(path)
      raise ArgumentError, "can't retrieve anonymous class #{path}" if path.empty? || path.start_with?("#")

      path.split("::").inject(Object) do |scope, name|
        entry = Constants.own(scope, name.to_sym)
        raise ArgumentError, "undefined class/module #{path}" unless entry

        found = Constants.value_of(entry)
        raise TypeError, "#{path} does not refer to class/module" unless Module === found

        found
      end
    end

    def _load_all(source, callback, freezes)
      _attach(source)
      @symbols = []
      @objects = []
      @open = callback && {}.compare_by_identity
      @callback = callback
      @freezes = freezes
      major = _next_byte
      minor = _next_byte
      return _read if major == Marshal::MAJOR_VERSION && minor <= Marshal::MINOR_VERSION

      raise TypeError, "incompatible marshal file format (can't be read)\n" \
                       "\tformat version 4.8 required; #{major}.#{minor} given"
    end

    def _attach(source)
      @input = Convert.try_str(source)
      return @offset = 0 if @input
      unless Convert.responds?(source, :getbyte) && Convert.responds?(source, :read)
        raise TypeError, "instance of IO needed"
      end

      source.__send__(:binmode) if Convert.responds?(source, :binmode)
      @input = source
    end

    def _too_short = raise(ArgumentError, "marshal data too short")

    def _next_byte
      return _byte_of_io unless @offset

      _too_short unless Risc.small_less?(@offset, @input._bytesize)
      @input._byte((@offset += 1) - 1)
    end

    def _byte_of_io = @input.__send__(:getbyte) || raise(EOFError, "end of file reached")

    def _take(count)
      return _bytes_of_io(count) unless @offset

      _too_short unless count >= 0 && count <= @input._bytesize - @offset
      bytes = Bytes.unfilled(count)
      Bytes.copy(bytes, 0, @input._bytes, (@offset += count) - count, count)
      String._from_bytes(bytes, count, Codec::BINARY)
    end

    def _bytes_of_io(count)
      bytes = @input.__send__(:read, count)
      _too_short if bytes.nil? || Convert.to_str(bytes)._bytesize != count
      Convert.to_str(bytes).b
    end

    def _text = _take(_number)

    def _number
      first = _next_byte
      first -= 256 if first > 127
      return first - 5 if first > 4
      return first + 5 if first < -4

      number = shift = 0
      bits = 8 * (first < 0 ? -first : first)
      while shift < bits
        number |= _next_byte << shift
        shift += 8
      end
      first < 0 ? number - (1 << bits) : number
    end

    def _read
      tag = _next_byte
      return _linked if tag == Tag::LINK
      return _symbol_after(tag) if tag == Tag::SYMBOL_LINK

      object = _value(tag, false, nil)
      # CRuby does not show the callback a second time what a class has loaded for itself.
      @open&.delete(object) unless tag == Tag::USER_OBJECT || tag == Tag::USER_BYTES
      object = _frozen(object) if @freezes
      @callback ? @callback.call(object) : object
    end

    def _frozen(object)
      return object if !Risc.object?(object) || Module === object
      return -object if Risc.same?(Objects.class_of(object), String) && Variables.names(object).empty?

      Objects.freeze(object)
    end

    def _linked
      number = _number
      raise ArgumentError, "dump format error (unlinked)" unless Risc.small?(number) && @objects._has?(number)

      object = @objects._at(number)
      @callback && !@open.key?(object) ? @callback.call(object) : object
    end

    def _remember(object, number = @objects._size)
      number == @objects._size ? @objects._push(object) : @objects._put(number, object)
      @open[object] = true if @open
      object
    end

    # Keeps a number for an object that cannot be made until more has been read.
    def _reserve = @objects._push(nil)._size - 1

    # `attributed` says that attributes follow. `wrappers` are the subclass and modules that came before, or nil.
    def _value(tag, attributed, wrappers)
      case tag
      when Tag::SHORT_INTEGER then attributed ? _attributed(_number) : _number
      when Tag::ATTRIBUTED then _value(_next_byte, true, wrappers)
      when Tag::EXTENDED then _wrapped(_module_named(_symbol.name), attributed, wrappers)
      when Tag::SUBCLASSED then _wrapped(_class_named(_symbol.name), attributed, wrappers)
      when Tag::SYMBOL then _new_symbol(attributed)
      when Tag::USER_BYTES then _user_bytes(attributed)
      when Tag::REGEXP then _regexp(attributed, wrappers)
      when Tag::CLASS, Tag::MODULE, Tag::CLASS_OR_MODULE then _remember(_module_after(tag, attributed))
      else
        object = _contents(tag, wrappers)
        attributed ? _attributed(object) : object
      end
    end

    # Nearly every String has one attribute, which says that it is UTF-8.
    def _attributed(object)
      count = _number
      return _apply(object, _fields(count)) unless count == 1 && String === object

      name = _symbol
      value = _read
      Risc.same?(name, :E) && value ? object._relabel(Codec::UTF_8) : _apply(object, { name => value })
    end

    def _wrapped(wrapper, attributed, wrappers)
      object = _value(_next_byte, attributed, (wrappers || [])._push(wrapper))
      return object.extend(wrapper) unless Class === wrapper
      raise ArgumentError, "dump format error (user class)" unless Objects.kind?(object, wrapper)

      object
    end

    def _contents(tag, wrappers)
      case tag
      when Tag::NIL then nil
      when Tag::TRUE then true
      when Tag::FALSE then false
      when Tag::LONG_INTEGER then _remember(_big_integer)
      when Tag::FLOAT then _remember(MarshalForms.parse_float(_text))
      when Tag::STRING then _remember(wrappers ? _instance(String, wrappers).replace(_text) : _text)
      when Tag::ARRAY then _array(_remember(_instance(Array, wrappers)))
      when Tag::HASH, Tag::DEFAULTED_HASH
        _hash(_remember(_instance(Hash, wrappers)), tag == Tag::DEFAULTED_HASH, wrappers&.include?(Hash))
      when Tag::RECORD then _record
      when Tag::USER_OBJECT then _user_object
      when Tag::OBJECT then _plain
      else raise ArgumentError, "dump format error(0x#{tag.to_s(16)})"
      end
    end

    def _subclass(base, wrappers)
      klass = wrappers&.find { |wrapper| Class === wrapper } || base
      raise ArgumentError, "dump format error (user class)" unless klass <= base

      klass
    end

    def _instance(base, wrappers) = (wrappers ? _subclass(base, wrappers) : base)._allocate

    def _big_integer
      negative = _next_byte == Tag::MINUS
      magnitude = _take(_number * 2).reverse.unpack1("H*").to_i(16)
      negative ? -magnitude : magnitude
    end

    def _array(array)
      _number.times { array._push(_read) }
      array
    end

    def _hash(hash, has_default, identity)
      hash._identity = true if identity
      _number.times { hash._store(_read, _read) }
      hash._default = _read if has_default
      hash
    end

    def _regexp(attributed, wrappers)
      number = _reserve
      source = _text
      options = _next_byte
      fields = attributed ? _fields : {}
      _apply(_remember(_subclass(Regexp, wrappers).new(_encode(source, fields), options), number), fields)
    end

    def _symbol = _symbol_after(_next_byte)

    def _symbol_after(tag)
      case tag
      when Tag::SYMBOL then _new_symbol(false)
      when Tag::SYMBOL_LINK then ((number = _number) >= 0 && @symbols[number]) || raise(ArgumentError, "bad symbol")
      when Tag::ATTRIBUTED
        raise ArgumentError, "dump format error (symlink with encoding)" unless _next_byte == Tag::SYMBOL

        _new_symbol(true)
      else raise ArgumentError, "dump format error for symbol(0x#{tag.to_s(16)})"
      end
    end

    def _new_symbol(attributed)
      number = @symbols._push(nil)._size - 1
      name = _text
      @symbols._put(number, (attributed ? _encode(name, _fields) : name).to_sym)
    end

    def _module_after(tag, attributed)
      path = _text
      attributed ? _encode(path, _fields) : path.force_encoding(Encoding::UTF_8)
      return MarshalReader.resolve(path) if tag == Tag::CLASS_OR_MODULE

      tag == Tag::CLASS ? _class_named(path) : _module_named(path)
    end

    def _class_named(path)
      found = MarshalReader.resolve(path)
      Class === found ? found : raise(ArgumentError, "#{path} does not refer to class")
    end

    def _module_named(path)
      found = MarshalReader.resolve(path)
      Class === found ? raise(ArgumentError, "#{path} does not refer to module") : found
    end

    def _record
      number = _reserve
      klass = _class_named(_symbol.name)
      members = RecordShape.of_class(klass)&._members || raise(TypeError, "class #{klass} not a struct")
      raise TypeError, "struct #{klass} not compatible (struct size differs)" unless _number == members._size

      record = _remember(klass._allocate, number)
      members._each_indexed do |member, index|
        name = _symbol
        raise TypeError, "struct #{klass} not compatible (:#{name} for :#{member})" unless name == member

        Records.put(record, index, _read)
      end
      Data === record ? Objects.freeze(record) : record
    end

    def _user_object
      klass = _class_named(_symbol.name)
      return _pair(klass, _reserve, _read) if Risc.same?(klass, Rational) || Risc.same?(klass, Complex)

      object = _remember(klass.allocate)
      unless object.respond_to?(:marshal_load, true)
        raise TypeError, "instance of #{klass} needs to have method 'marshal_load'"
      end

      object.__send__(:marshal_load, _read)
      object
    end

    def _pair(klass, number, parts)
      unless Array === parts && parts._size == 2
        raise ArgumentError, "marshaled #{klass.name.downcase} must have an array whose length is 2"
      end

      _remember(Risc.same?(klass, Rational) ? Rational(*parts) : Complex(*parts), number)
    end

    def _user_bytes(attributed)
      path = _symbol.name
      # CRuby wraps the text of a NameError in a class that programs cannot name.
      klass = _class_named(path) unless path == "NameError::message"
      bytes = _text
      fields = attributed ? _fields : {}
      return _remember(_apply(bytes, fields)) unless klass
      raise TypeError, "class #{klass} needs to have method '_load'" unless klass.respond_to?(:_load, true)

      _remember(klass.__send__(:_load, MarshalForms.with_attributes(_apply(bytes, fields), fields)))
    end

    def _plain
      number = _reserve
      klass = _class_named(_symbol.name)
      raise ArgumentError, "dump format error" unless MarshalForms.plain?(klass)

      object = _remember(klass._allocate, number)
      fields = _fields
      MarshalForms.restore(object, fields)
      _apply(object, fields)
      Risc.same?(klass, Range) ? Objects.freeze(object) : object
    end

    def _fields(count = _number)
      fields = {}
      count.times { fields._store(_symbol, _read) }
      fields
    end

    def _encode(string, fields)
      return string.force_encoding(fields.delete(:E) ? Encoding::UTF_8 : Encoding::US_ASCII) if fields.key?(:E)

      fields.key?(:encoding) ? string.force_encoding(fields.delete(:encoding)) : string
    end

    def _apply(object, fields)
      _encode(object, fields) if String === object
      object._keywords = true if Hash === object && fields.delete(:K)
      fields._each_pair { |name, value| _set_variable(object, name, value) if name.start_with?("@") }
      object
    end

    def _set_variable(object, name, value)
      raise ArgumentError, "instance variable to #{Objects.class_of(object)}" if Numeric === object && object.frozen?
      raise ArgumentError, "dump format error" unless Risc.object?(object)

      Variables.set(object, name, value)
    end
  end
end
