# Corners of `raise`, `curry`, `inspect`, files and threads.
require "stringio"
require "tmpdir"

def raised
  yield
rescue StandardError => e
  e
end

class Detailed < StandardError
  def initialize(text = nil, code: 1) = super("#{text} #{code}")
end

class Intercepted < StandardError
  def self.new(*) = super("from new")
end

# Keywords reach `initialize` as a Hash, and a class's own `new` is not asked.
p raised { raise Detailed, code: 2 }, Detailed.exception(code: 3), raised { raise Detailed, "text", code: 2 }
p raised { raise Intercepted }, raised { raise Intercepted, "given" }, raised { raise SystemCallError, 2 }
p raised { raise Errno::ENOENT, "name" }

raised do
  raise "outer"
rescue RuntimeError
  frozen = raised { raise RuntimeError.new("frozen").freeze }
  uncaused = raised { raise "inner", cause: nil }
  p frozen.cause, frozen.backtrace, uncaused.cause, raised { raise uncaused }.cause
end
p ["a\n", "a\nb\n", "\n"].map { RuntimeError.new(it).detailed_message }

p ->(number, &block) { block.call(number) }.curry.call(1) { it + 1 }
p ->(left, right, &block) { block.call(left, right) }.curry[1].call(2) { _1 + _2 }

Shown = Struct.new(:inspect)
["\xFF\n".b, "é".encode("ISO-8859-1"), "aé".encode("UTF-16LE"), "é"].each { p ["é", Shown.new(it)], { 1 => Shown.new(it) } }

Dir.mktmpdir do |folder|
  Dir.chdir(folder) do
    File.write("lines", "a\nb\n")
    File.open("lines", "a") { p [it.pos, it.write("c\n"), it.flush.pos] }
    File.open("lines") { p it.each_line, it.each_line(chomp: true).to_a }
    p File.foreach("lines"), File.foreach("lines", chomp: true).to_a
  end
end

$stderr = StringIO.new
raised do
  Thread.new do
    Thread.current.report_on_exception = true
    raise "lost"
  end.join
end
puts $stderr.string[/\w+> terminated/]
