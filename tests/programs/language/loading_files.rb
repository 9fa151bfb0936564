def names(paths) = paths.grep(%r{/support/}).map { |path| File.basename(path) }

p __FILE__ == $0, File.basename(__FILE__)
$LOAD_PATH.unshift File.expand_path("support/lib", __dir__)
p require("outer"), require("outer"), require_relative("support/lib/outer.rb"), names($LOADED_FEATURES)

PLUGINS = File.join(__dir__, "support/plugins")
%w[first second first].each { |name| p require("#{PLUGINS}/#{name}") }

2.times do
  require_relative "support/failing"
rescue RuntimeError => e
  p e.message, File.basename(e.backtrace_locations.first.path), e.backtrace.first.start_with?("/")
end

begin
  require "no/such/library"
rescue LoadError => e
  p e.message, e.path
end

wrapper = Module.new
load "#{__dir__}/support/counted.rb", wrapper
p wrapper.constants, defined?(COUNTED)
load "#{__dir__}/support/counted.rb"
p COUNTED, names($LOADED_FEATURES)

module Lazy
  autoload :Present, "present"
  autoload :Absent, "absent"
  autoload :Unreadable, "no/such/file"
end
Absent = :outer
p Lazy.autoload?(:Present), Lazy::Present, Lazy.autoload?(:Present)
module Lazy
  p Absent, constants.sort
  2.times do
    Unreadable
  rescue LoadError => e
    p e.path
  end
end

# What is built in is not loaded again from an installation, even by a computed name.
require "rbconfig"
settings = RbConfig::CONFIG
p(%w[rbconfig set].map { |name| require name.dup.reverse.reverse }.first, RbConfig::CONFIG.equal?(settings))
