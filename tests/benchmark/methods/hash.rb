# frozen_string_literal: true

require_relative "support/timing"

require "set"

Timing.each_size do |size|
  numbers = Timing.numbers(size)
  words = Timing.words(size)
  hash = numbers.to_h { |number| [number, number] }
  twin = hash.dup
  scratch = hash.dup
  by_word = words.to_h { |word| [word, 1] }
  by_symbol = by_word.transform_keys(&:to_sym)
  by_pair = numbers.to_h { |number| [[number, 1], 1] }
  by_float = numbers.to_h { |number| [number * 0.5, 1] }
  counts = Hash.new(0).update(hash)
  half = size / 2
  word = words[half]
  symbol = word.to_sym

  Timing.time("Hash#[]") { hash[half] }
  Timing.time("Hash#[] when missing") { counts[-1] }
  Timing.time("Hash#[] of a String") { by_word[word] }
  Timing.time("Hash#[] of a Symbol") { by_symbol[symbol] }
  Timing.time("Hash#[] of an Array") { by_pair[[half, 1]] }
  Timing.time("Hash#[] of a Float") { by_float[half * 0.5] }
  Timing.time("Hash#[]=") { counts[half] += 1 }
  Timing.time("Hash#[]= from empty") { numbers.each_with_object({}) { |number, all| all[number] = 1 } }
  Timing.time("Hash#[]= of Strings from empty") { words.each_with_object({}) { |key, all| all[key] = 1 } }
  Timing.time("Hash#fetch") { hash.fetch(half) }
  Timing.time("Hash#delete and store") { scratch[half] = scratch.delete(half) }
  Timing.time("Hash#shift and store") { scratch.store(*scratch.shift) }
  Timing.time("Hash#first") { hash.first }
  Timing.time("Hash#slice") { hash.slice(1, 2) }
  Timing.time("Hash#except") { hash.except(1) }
  Timing.time("Hash#key") { hash.key(-1) }
  Timing.time("Hash#keys") { hash.keys }
  Timing.time("Hash#to_a") { hash.to_a }
  Timing.time("Hash#dup") { hash.dup }
  Timing.time("Hash#merge") { hash.merge(twin) }
  Timing.time("Hash#merge with a block") { hash.merge(twin) { |_key, left, right| left + right } }
  Timing.time("Hash#each") { hash.each { |key, value| key + value } }
  Timing.time("Hash#map") { hash.map { |key, value| key + value } }
  Timing.time("Hash#select") { hash.select { |key, _value| key.even? } }
  Timing.time("Hash#transform_values") { hash.transform_values { |value| value + 1 } }
  Timing.time("Hash#transform_keys") { hash.transform_keys { |key| key + 1 } }
  Timing.time("Hash#invert") { hash.invert }
  Timing.time("Hash#sort_by") { hash.sort_by { |_key, value| value } }
  Timing.time("Hash#==") { hash == twin }
  Timing.time("Hash#hash") { hash.hash }
  Timing.time("Hash#inspect") { by_symbol.inspect }

  set = numbers.to_set
  other = numbers.to_set { |number| number * 2 }
  Timing.time("Set.new") { Set.new(numbers) }
  Timing.time("Set#include?") { set.include?(half) }
  Timing.time("Set#add and delete") { other.add(-1).delete(-1) }
  Timing.time("Set#each") { set.each { |number| number } }
  Timing.time("Set#|") { set | other }
  Timing.time("Set#&") { set & other }
  Timing.time("Set#-") { set - other }
  Timing.time("Set#subset?") { set.subset?(set) }
  Timing.time("Set#to_a") { set.to_a }
end
