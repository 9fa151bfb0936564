# frozen_string_literal: true

require_relative "support/timing"

require "json"

Timing.each_size do |size|
  words = Timing.words(size)
  numbers = Timing.numbers(size)
  documents = {
    "records" => words.each_with_index.map { |word, id| { "id" => id, "name" => word, "at" => [id / 8.0, true] } },
    "integers" => numbers.map { |number| (number * 7919) - 50_000 },
    "long integers" => numbers.map { |number| 1_700_000_000_000 + number },
    "floats" => numbers.map { |number| [Math.sin(number) * 180, Math.cos(number) * 90] },
    "prose" => words.map { |word| "#{word} stands in a sentence of some length. " * 4 },
    "escapes" => words.map { |word| "\"#{word}\"\n\tcafé \\ 日本語" },
    "distinct keys" => words.zip(numbers).to_h,
    "nesting" => words.first((size / 8) + 1).map { |word| 8.times.inject(word) { |inner, _| { "in" => [inner, nil] } } }
  }
  documents.each do |shape, document|
    text = JSON.generate(document)
    Timing.time("JSON.parse, #{shape}") { JSON.parse(text) }
    Timing.time("JSON.generate, #{shape}") { JSON.generate(document) }
  end
  pretty = JSON.pretty_generate(documents["records"])
  coded = JSON.generate(documents["escapes"], ascii_only: true)
  symbolic = JSON.parse(pretty, symbolize_names: true)
  Timing.time("JSON.parse, indented") { JSON.parse(pretty) }
  Timing.time("JSON.parse, code points") { JSON.parse(coded) }
  Timing.time("JSON.parse, to Symbols") { JSON.parse(pretty, symbolize_names: true) }
  Timing.time("JSON.generate, from Symbols") { JSON.generate(symbolic) }
  Timing.time("JSON.pretty_generate") { JSON.pretty_generate(symbolic) }
end
