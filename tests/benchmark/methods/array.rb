# frozen_string_literal: true

require_relative "support/timing"

Timing.each_size do |size|
  array = Timing.numbers(size)
  twin = Timing.numbers(size)
  sorted = array.sort
  words = Timing.words(size)
  floats = array.map { |number| number * 0.37 }
  pairs = array.map { |number| [number % 7, number] }
  scratch = Timing.numbers(size)
  half = size / 2

  Timing.time("Array.new(size, value)") { Array.new(size, 0) }
  Timing.time("Array.new with a block") { Array.new(size) { |index| index } }
  Timing.time("Array#[]") { array[half] }
  Timing.time("Array#[] with a Range") { array[1..] }
  Timing.time("Array#[] with a length") { array[half, 3] }
  Timing.time("Array#[]=") { scratch[half] = 1 }
  Timing.time("Array#first(count)") { array.first(half) }
  Timing.time("Array#drop") { array.drop(1) }
  Timing.time("Array#dup") { array.dup }
  Timing.time("Array#values_at") { array.values_at(0, half, -1) }
  Timing.time("Array#dig") { pairs.dig(half, 1) }
  Timing.time("Array#push and pop") { scratch.push(1).pop }
  Timing.time("Array#push and shift") { scratch.push(1).shift }
  Timing.time("Array#unshift and pop") { scratch.unshift(1).pop }
  Timing.time("Array#insert and delete_at") { scratch.insert(half, 1).delete_at(half) }
  Timing.time("Array#<< from empty") { array.each_with_object([]) { |number, all| all << number } }
  Timing.time("Array#+") { array + twin }
  Timing.time("Array#*") { array * 3 }
  Timing.time("Array#concat") { [].concat(array) }
  Timing.time("Array#fill") { scratch.fill(1) }
  Timing.time("Array#each") { array.each { |number| number } }
  Timing.time("Array#map") { array.map { |number| number + 1 } }
  Timing.time("Array#select") { array.select(&:even?) }
  Timing.time("Array#reject!") { array.dup.reject!(&:even?) }
  Timing.time("Array#delete") { array.dup.delete(half) }
  Timing.time("Array#compact") { array.compact }
  Timing.time("Array#include?") { array.include?(-1) }
  Timing.time("Array#include? of a String") { words.include?("word") }
  Timing.time("Array#index") { array.index(array.last) }
  Timing.time("Array#count") { array.count(half) }
  Timing.time("Array#bsearch") { sorted.bsearch { |number| number >= half } }
  Timing.time("Array#sum") { array.sum }
  Timing.time("Array#sum of Floats") { floats.sum }
  Timing.time("Array#max") { array.max }
  Timing.time("Array#max of Floats") { floats.max }
  Timing.time("Array#max(count)") { array.max(3) }
  Timing.time("Array#minmax") { array.minmax }
  Timing.time("Array#sort") { array.sort }
  Timing.time("Array#sort when sorted") { sorted.sort }
  Timing.time("Array#sort of Floats") { floats.sort }
  Timing.time("Array#sort of Strings") { words.sort }
  Timing.time("Array#sort of Arrays") { pairs.sort }
  Timing.time("Array#sort with a block") { array.sort { |left, right| right <=> left } }
  Timing.time("Array#reverse") { array.reverse }
  Timing.time("Array#reverse!") { scratch.reverse! }
  Timing.time("Array#rotate") { array.rotate(3) }
  Timing.time("Array#flatten") { pairs.flatten }
  Timing.time("Array#transpose") { pairs.transpose }
  Timing.time("Array#zip") { array.zip(twin) }
  Timing.time("Array#product") { array.product([1, 2]) }
  Timing.time("Array#combination") { array.combination(1).to_a }
  Timing.time("Array#uniq") { array.uniq }
  Timing.time("Array#-") { array - sorted }
  Timing.time("Array#&") { array & sorted }
  Timing.time("Array#|") { array | sorted }
  Timing.time("Array#==") { array == twin }
  Timing.time("Array#<=>") { array <=> twin }
  Timing.time("Array#hash") { array.hash }
  Timing.time("Array#to_h") { pairs.to_h }
  Timing.time("Array#shuffle") { array.shuffle }
  Timing.time("Array#sample") { array.sample }
  Timing.time("Array#join") { words.join(",") }
  Timing.time("Array#join of Integers") { array.join(",") }
  Timing.time("Array#inspect") { array.inspect }
end
