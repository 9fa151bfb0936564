# frozen_string_literal: true

# A Minitest suite with a failure, an error and a skip. Of the report, it shows what is the same in every run.
require "stringio"

TESTS = Integer(ARGV.shift || 3000)
ARGV.push("--seed", "42")
$stdout = StringIO.new
at_exit do
  report = $stdout.string
  $stdout = STDOUT
  puts report.lines.grep(/Expected|Actual|Error: |runs, /).sort
end

require "minitest/autorun"

class Stack
  def initialize = @items = []
  def push(item) = tap { @items.push(item) }
  def pop = @items.empty? ? raise(IndexError, "the stack is empty") : @items.pop
  def size = @items.size
  def to_a = @items.dup
end

class StackTest < Minitest::Test
  def setup = @stack = Stack.new
  def test_that_fails = assert_equal([1, 2], @stack.push(1).to_a)
  def test_that_raises = @stack.pop
  def test_that_is_skipped = skip("not yet")
  def test_output = assert_output("0\n") { puts @stack.size }

  TESTS.times do |number|
    define_method(:"test_depth_#{number}") do
      depth = 1 + (number % 20)
      depth.times { |item| assert_same @stack, @stack.push(item) }
      assert_equal depth, @stack.size
      assert_includes @stack.to_a, depth - 1
      assert_in_delta depth - 1.01, @stack.pop, 0.1
      assert_match(/empty/, assert_raises(IndexError) { Stack.new.pop }.message)
    end
  end
end

describe Stack do
  let(:stack) { Stack.new.push(:a) }

  it("gives back what it was given") { _(stack.pop).must_equal :a }
  it("is not empty") { _(stack.to_a).wont_be_empty }
end
