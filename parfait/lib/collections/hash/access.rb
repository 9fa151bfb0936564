# frozen_string_literal: true

# Looking up, storing and deleting by key.
class Hash
  def size = @size
  alias length size

  def empty? = Risc.same?(@size, 0)

  def [](key)
    entry = _entry(key)
    entry ? _value_at(entry) : _default_for(key)
  end

  def _default_for(key)
    return __send__(:default, key) unless Objects.stock?(self, :default)

    @default_proc ? Risc.call_block(@default_proc, self, key) : @default
  end

  def []=(key, value)
    Errors.check_frozen(self)
    _store(key, value)
  end
  alias store []=

  def fetch(key, default = Risc.unset)
    Errors.warning("block supersedes default value argument") if block_given? && !Risc.unset?(default)
    entry = _entry(key)
    return _value_at(entry) if entry
    return yield key if block_given?

    Risc.unset?(default) ? _missing_key(key) : default
  end

  def _missing_key(key)
    Risc.cold
    shown = begin
      Inspection.of(key)
    rescue StandardError
      "#<#{Objects.class_of(key)}>"
    end
    shown = "#{shown[0, 62]}..." if shown.length > 65
    raise KeyError.new("key not found: #{shown}", receiver: self, key:)
  end

  def key?(key) = _entry(key) ? true : false
  alias has_key? key?
  alias include? key?
  alias member? key?

  def value?(wanted)
    _each_pair { |_key, value| return true if Comparison.equals?(value, wanted) }
    false
  end
  alias has_value? value?

  def key(wanted)
    _each_pair { |key, value| return key if Comparison.equals?(value, wanted) }
    nil
  end

  def assoc(wanted)
    entry = !@identity && _entry(wanted)
    return [_key_at(entry), _value_at(entry)] if entry

    _each_pair { |key, value| return [key, value] if Comparison.equals?(wanted, key) }
    nil
  end

  def rassoc(wanted)
    _each_pair { |key, value| return [key, value] if Comparison.equals?(wanted, value) }
    nil
  end

  def values_at(*keys) = keys.map { |key| self[key] }
  def fetch_values(*keys, &) = keys.map { |key| fetch(key, &) }
  def dig(key, *rest) = Digging.continue(self[key], rest)
  def _dig_once(key) = self[key]

  def keys = empty? ? [] : _column(1, _key_at(@first))
  def values = empty? ? [] : _column(2, _value_at(@first))

  def delete(key)
    Errors.check_frozen(self)
    entry = _entry(key)
    return _remove(entry) if entry

    block_given? ? yield(key) : nil
  end

  def shift
    Errors.check_frozen(self)
    empty? ? nil : [_key_at(@first), _remove(@first)]
  end

  def clear
    Errors.check_frozen(self)
    _reset
  end

  def slice(*keys)
    result = _blank
    keys._each_own do |key|
      entry = _entry(key)
      result._store(key, _value_at(entry)) if entry
    end
    result
  end

  def except(*keys)
    result = _copy
    keys._each_own { |key| (entry = result._entry(key)) && result._remove(entry) }
    result
  end
end
