# A library for C. count_words.c says how to build both.
require "ffi/export"

class Tally
  def initialize(text)
    raise ArgumentError, "there are no words in #{text.inspect}" unless text.match?(/\w/)

    @counts = text.downcase.scan(/\w+/).tally
  end

  def [](word) = @counts.fetch(word, 0)
  def commonest = @counts.max_by { |_, count| count }.first
end

module Words
  extend FFI::Export

  def self.tally(text) = Tally.new(text)
  def self.count(tally, word) = tally[word]

  export_function :words_tally, :tally, [:string], :object
  export_function :words_count, :count, %i[object string], :int
end
