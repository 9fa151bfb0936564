# Optimised code has these methods built in, and no line names both the class and the method that it changes.
def total(list)
  sum = 0
  list.each { |item| sum = sum + item }
  [sum, list.size, "abc".size, 1.5 * 2.0]
end

def patch(klass, name, &body) = klass.define_method(name, &body)

list = [1, 2, 3]
3.times { p total(list) }
name = "ezis".reverse
list.define_singleton_method(name) { :own }
p total(list), total([4])
patch("".class, name) { :patched }
p total([4])
[Float].each { |klass| patch(klass, "#{42.chr}") { |_| :times } }
p total([4])

class Integer
  def self.constantly(name, value) = define_method(name) { |_| value }
end
Integer.constantly(43.chr, 7)
p total(list)
