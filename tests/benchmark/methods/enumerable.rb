# frozen_string_literal: true

require_relative "support/timing"

# A collection that has nothing but `each`.
class Bag
  include Enumerable

  def initialize(items) = @items = items
  def each(&block) = @items.each(&block)
end

Timing.each_size do |size|
  array = Timing.numbers(size)
  words = Timing.words(size)
  bag = Bag.new(array)
  range = 1..size

  Timing.time("Enumerable#to_a") { bag.to_a }
  Timing.time("Enumerable#map") { bag.map { |number| number + 1 } }
  Timing.time("Enumerable#select") { bag.select(&:even?) }
  Timing.time("Enumerable#find") { bag.find(&:negative?) }
  Timing.time("Enumerable#first") { bag.first(3) }
  Timing.time("Enumerable#include?") { bag.include?(-1) }
  Timing.time("Enumerable#min") { bag.min }
  Timing.time("Enumerable#inject") { array.inject { |sum, number| sum ^ number } }
  Timing.time("Enumerable#inject(:+)") { array.inject(:+) }
  Timing.time("Enumerable#inject(:^)") { array.inject(:^) }
  Timing.time("Enumerable#each_with_index") { array.each_with_index { |number, index| number + index } }
  Timing.time("Enumerable#each_slice") { array.each_slice(3) { |slice| slice } }
  Timing.time("Enumerable#each_cons") { array.each_cons(2) { |left, right| left + right } }
  Timing.time("Enumerable#flat_map") { array.flat_map { |number| [number, 1] } }
  Timing.time("Enumerable#filter_map") { array.filter_map { |number| number if number.odd? } }
  Timing.time("Enumerable#grep") { array.grep(2..5) }
  Timing.time("Enumerable#partition") { array.partition(&:even?) }
  Timing.time("Enumerable#group_by") { array.group_by { |number| number % 7 } }
  Timing.time("Enumerable#tally") { words.tally }
  Timing.time("Enumerable#chunk_while") { array.chunk_while { |left, right| left < right }.to_a }
  Timing.time("Enumerable#min_by") { array.min_by { |number| -number } }
  Timing.time("Enumerable#sort_by") { array.sort_by { |number| -number } }
  Timing.time("Enumerable#sort_by an Array") { array.sort_by { |number| [number % 7, number] } }
  Timing.time("Enumerator#with_index") { array.map.with_index { |number, index| number + index } }
  Timing.time("Enumerator#map") { array.each_with_index.map { |number, index| number + index } }
  Timing.time("Enumerator.new") { Enumerator.new { |output| size.times { |index| output << index } }.to_a }
  Timing.time("Enumerator.produce") { Enumerator.produce(1, &:succ).take(size) }
  Timing.time("Enumerator::Lazy#first") { (1..).lazy.map { |number| number * 3 }.select(&:even?).first(size) }
  Timing.time("Range#each") { range.each { |number| number } }
  Timing.time("Range#map") { range.map { |number| number + 1 } }
  Timing.time("Range#step") { range.step(2) { |number| number } }
  Timing.time("Range#to_a") { range.to_a }
  Timing.time("Range#sum") { range.sum }
  Timing.time("Range#size") { range.size }
  Timing.time("Range#include?") { range.include?(5) }
  Timing.time("Integer#times") { size.times { |index| index } }
  Timing.time("Integer#step") { 1.step(size, 2) { |index| index } }
  Timing.time("Float#step") { 1.0.step(size, 0.5) { |float| float } }
end
