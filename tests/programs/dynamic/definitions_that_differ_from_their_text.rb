def attempt
  2.times.map { yield }.last
rescue NameError => e
  e.message
end

class Parent
  def greeting = :early
end

class Child < Parent
  private :greeting
  def call = greeting
end
p attempt { Child.new.call }

class Parent
  def greeting = :late
end
p attempt { Child.new.call }, attempt { Child.new.greeting }

class Shy
  private if ARGV.empty?
  def secret = 1
end
p attempt { Shy.new.secret }

class Reloaded
  def version = 1
  def dropped = 1
end
old = Reloaded.new
Object.send(:remove_const, :Reloaded)

class Reloaded
  def version = 2
end

class Descendant < Reloaded; end
p attempt { [old.version, Reloaded.new.version, Descendant.new.version] }, attempt { Reloaded.new.dropped }

%w[First Second].each { |name| Object.const_set(name, Class.new(Parent)) }

class First
  def extra = greeting
end
p attempt { First.new.extra }, First.superclass

require_relative "support/leaves_early"
p attempt { Partial.new.before }, attempt { Partial.new.after }, attempt { Skipped }
