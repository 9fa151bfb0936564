# frozen_string_literal: true

# Usage: main FUZZER FIRST COUNT [show], in an empty folder. `tests/fuzz/run` builds and runs it.
# With `show`, a parser's fuzzer prints each outcome, for comparison with CRuby's.
require "json"
require "stringio"
require "strscan"
require_relative "supervisor"
require_relative "method_fuzzer"
require_relative "parser_fuzzers"

FUZZERS = { "methods" => MethodFuzzer, "regexp" => RegexpFuzzer, "json" => JsonFuzzer, "marshal" => MarshalFuzzer,
            "format" => FormatFuzzer, "pack" => PackFuzzer }.freeze

name, first, count, show = ARGV.shift(4)
seeds = Integer(first)...(Integer(first) + Integer(count))
fuzzer = FUZZERS.fetch(name).new
$VERBOSE = nil
$stdout.sync = true
exit Supervisor.new(fuzzer).run(seeds) unless show

seeds.each do |seed|
  fuzzer.each_input(seed) do |input|
    puts "#{input.inspect} => #{fuzzer.outcome(input).inspect}" unless fuzzer.endless?(input.first.inspect)
  end
end
