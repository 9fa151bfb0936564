# The program names none of these classes, and hands each to the library or to itself by way of an instance.
10.times { |number| Object.define_method(:"filler#{number}") { number } }
def first = 1
def second = 2
def third = 3
def fourth = 4
def fifth = 5
def sixth = 6
def seventh = 7
def eighth = 8
def ninth = 9
def tenth = 10
def eleventh = 11
def twelfth = 12

p({}.class[[[first, second]]], 1.class.sqrt(ninth), "".class.try_convert(third))
p $stdout.class.try_convert(fourth), :a.class.superclass.name
class << $stdin
  p try_convert(5)
end
