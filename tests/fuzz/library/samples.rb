# frozen_string_literal: true

# Changes the objects of the call in progress whenever it is converted, compared, shown or called.
class Meddler
  class << self
    attr_reader :victims
    attr_accessor :change
  end

  @victims = []

  CHANGES = {
    clear: ->(victim) { victim.respond_to?(:clear) ? victim.clear : victim.close },
    shrink: ->(victim) { victim.replace(victim.is_a?(String) ? +"" : victim.class.new) },
    shift: ->(victim) { victim.is_a?(String) ? victim.slice!(0, 20) : 20.times { victim.shift } },
    grow: ->(victim) { 40.times { |at| victim.is_a?(Hash) ? victim[at + 100] = at : victim << "é" } },
    recode: ->(victim) { victim.is_a?(String) ? victim.force_encoding("UTF-16LE") : victim.compare_by_identity },
    initialize: ->(victim) { victim.__send__(:initialize) },
    rehash: ->(victim) { victim.respond_to?(:rehash) ? victim.rehash : victim.rewind },
    freeze: ->(victim) { victim.freeze }
  }.freeze

  # A change may itself meet a Meddler.
  def self.meddle
    return true if @busy

    @busy = true
    victims.each do |victim|
      change.call(victim) unless Module === victim || Meddler === victim
    rescue StandardError, NotImplementedError
      next
    end
    @busy = false
    true
  end

  def self.aim(victims)
    @busy = false
    @victims = victims
  end

  { to_int: 20, to_i: 20, to_f: 2.5, to_str: "bc", to_s: "bc", inspect: "bc", to_ary: [1, 2], to_a: [1, 2], hash: 1,
    to_hash: { a: 1 }, "==": false, "===": true, eql?: true, "<=>": -1, coerce: [1, 2], to_path: "file", call: 1,
    to_sym: :a, to_proc: proc { 1 }, size: 2, "+": 1, "-": 1, "<": true, ">": true, write: 1, rand: 0, dig: 1,
    to_r: 1r, to_json: "1", succ: 1 }.each do |name, answer|
    define_method(name) { |*| Meddler.meddle && answer.dup }
  end

  def each = 3.times { |index| yield Meddler.meddle && index }
end

# Gives the same answer to every message.
class Liar
  def initialize(answer) = @answer = answer
  def respond_to_missing?(*) = true
  def method_missing(*) = @answer

  %i[to_s inspect hash == === eql? <=> class].each { |name| define_method(name) { |*| @answer } }
end

Point = Struct.new(:x, :y)
Measure = Data.define(:amount, :unit)

# What the calls are made on and with. Each is made afresh, since a call may spoil it.
module Samples
  def self.file(mode)
    File.write("file", "one\ntwo é\nthree\n" * 3, perm: 0o600)
    File.open("file", mode)
  end

  SIZES = [2**30 - 1, 2**30, 2**31 - 1, 2**31, 2**32, 2**40, 2**62 - 1, 2**62, 2**63 - 1, 2**63, 2**64].then do |sizes|
    (sizes + sizes.map(&:-@)).to_h { |size| ["huge(#{size})", -> { size }] }
  end
  SMALL = [0, 1, 2, 3, 10, 30, 64, 255, -1, -2, -30].to_h { |number| [number.to_s, -> { number }] }

  RECEIVERS = {
    "nil" => -> {}, "true" => -> { true }, "7" => -> { 7 }, "big" => -> { -(3**50) }, "2.5" => -> { 2.5 },
    "nan" => -> { Float::NAN }, "huge(infinity)" => -> { Float::INFINITY }, "1/3r" => -> { 1/3r },
    "complex" => -> { Complex(1, 2.5) }, "symbol" => -> { :name }, "empty_string" => -> { +"" },
    "string" => -> { +"abc def\nabc 12 %s the lazy dog sleeps here" }, "utf8" => -> { "aé€😀bc" * 6 },
    "broken" => -> { +"a\xE2\x82bc\xF0" }, "binary" => -> { "\xFFbc\0".b }, "utf16" => -> { "abc".encode("UTF-16LE") },
    "empty_array" => -> { [] }, "array" => -> { Array.new(30) { |at| at * 7 % 11 } },
    "mixed" => -> { [1, +"a", nil, [2, [3]], 2.5, { a: 1 }] }, "pairs" => -> { [[1, 2], [3, 4], %i[a b]] },
    "slice" => -> { (0..99).to_a[20, 60] }, "looped" => -> { [1].tap { |array| array << array } },
    "meddlers" => -> { Array.new(24) { Meddler.new } }, "empty_hash" => -> { {} },
    "hash" => -> { { a: 1, "b" => 2, 3 => [4] } }, "long_hash" => -> { (0..30).to_h { |at| [at, at] } },
    "meddling_hash" => -> { Array.new(12) { |at| [at.even? ? Meddler.new : at, Meddler.new] }.to_h },
    "set" => -> { Set[1, 2, "a"] }, "meddling_set" => -> { Set[Meddler.new, *1..20] }, "range" => -> { 1..25 },
    "letters" => -> { "a"..."e" }, "floats" => -> { 0.5..3.5 }, "beginless" => -> { ..3 },
    "regexp" => -> { /(b)(c)?|\s/ }, "match" => -> { /(?<first>b)(?<last>x)?/.match(+"abc") },
    "proc" => -> { proc { |first, _second| first } }, "lambda" => -> { ->(first) { first } },
    "method" => -> { [1].method(:push) }, "unbound" => -> { Array.instance_method(:first) },
    "unbound_mixin" => -> { Enumerable.instance_method(:sort) }, "class" => -> { Class.new { attr_accessor :name } },
    "module" => -> { Module.new { def name = 1 } }, "object" => -> { Object.new }, "struct" => -> { Point.new(1, 2) },
    "data" => -> { Measure.new(1, :m) }, "time" => -> { Time.utc(2020, 2, 29) }, "random" => -> { Random.new(1) },
    "error" => -> { KeyError.new("text") }, "errno" => -> { Errno::ENOENT.new }, "stop" => -> { StopIteration.new },
    "name_error" => -> { NoMethodError.new("text", :name) }, "enumerator" => -> { [1, 2, 3].each },
    "generator" => -> { Enumerator.new { |out| out << 1 << 2 } }, "lazy" => -> { (1..4).lazy.map { |at| at } },
    "sequence" => -> { 1.step(9, 2) }, "chain" => -> { [1].each + [2] },
    "product" => -> { Enumerator.product([1], [2]) }, "encoding" => -> { Encoding::UTF_16LE },
    "fiber" => -> { Fiber.new { Fiber.yield 1 } }, "thread" => -> { Thread.new { 1 }.join },
    "queue" => -> { Queue.new([1]) }, "sized_queue" => -> { SizedQueue.new(2) }, "mutex" => -> { Mutex.new },
    "weak_map" => -> { ObjectSpace::WeakMap.new }, "file" => -> { file("r+") },
    "weak_keys" => -> { ObjectSpace::WeakKeyMap.new }, "closed_file" => -> { file("r").tap(&:close) },
    "stat" => -> { File.stat(".") }, "dir" => -> { Dir.new(".") }, "location" => -> { caller_locations.first },
    "string_io" => -> { StringIO.new(+"one\ntwo é\n") }, "scanner" => -> { StringScanner.new(+"abc é").tap(&:getch) },
    "walker" => -> { Meddler.new.extend(Enumerable, Comparable) }, "number" => -> { Class.new(Numeric).new },
    "json_state" => -> { JSON::State.new }
  }.freeze

  ARGUMENTS = RECEIVERS.merge(
    "basic" => -> { BasicObject.new }, "false" => -> { false }, "bc" => -> { +"bc" }, "a-z" => -> { "a-z" },
    "huge(endless)" => -> { 1.. }, "huge(range)" => -> { -(2**62)..(2**62) }, "backward" => -> { 3..-40 },
    "huge(1e300)" => -> { 1e300 }, "sign" => -> { :+ }, "variable" => -> { :@name }, "constant" => -> { :Name }
  ).freeze
end
