# What a file opens with is declared while it is compiled, and must behave as if it had just run.
module Greeting
  WORD = "hello"
  def greet = "#{WORD} from #{self.class}"
end

Point = Struct.new(:x, :y)
Size = Data.define(:width) do
  def area = width * width
end

class Base
  include Comparable
  include Greeting
  attr_accessor :rank

  def <=>(other) = rank <=> other.rank
  alias hail greet

  class << self
    def build(rank) = new.tap { |made| made.rank = rank }
  end

  private

  def secret = :kept
end

class Child < Base; end

public

def open_to_all = :public

p Child.build(1) < Base.build(2), Child.new.hail, Base.subclasses, Child.ancestors.first(4), 3.open_to_all
p Point.new(1, 2).to_h, Size.new(width: 3).area, { Point => 1, Base => 2 }[Base]
p Base.instance_method(:<=>).source_location[1], Object.const_source_location(:Child)[1]
p Base.private_instance_methods(false), Greeting::WORD << "!", Child.new.greet

def still_public = :too
p 4.still_public

class Base
  def secret = :changed
end
p Child.new.secret
