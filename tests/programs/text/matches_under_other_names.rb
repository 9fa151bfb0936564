# `$~` belongs to the program's innermost method, whatever name the match is made under.
def other_match(text) = text =~ /(.)/

def lazily
  "zz" =~ /(z)/
  p %w[ab cb].lazy.grep(/(.)b/).map { $1 }.to_a
  p %w[ab xx cb].lazy.grep(/(.)b/).select { other_match("q") }.map { $1 }.first(2)
  p %w[ab cd].lazy.grep(/(.)b/) { $1 }.to_a, $~
  p %w[ab cd].lazy.grep_v(/(.)b/).map { $~ }.to_a
end
lazily

def forced_elsewhere = %w[ab].lazy.grep(/(.)b/).map { $1 }
p forced_elsewhere.to_a

def by_method
  "ab".method(:=~).call(/(b)/)
  p $1
  %w[x y].each(&/(.)/.method(:match))
  p $1
  String.instance_method(:index).bind_call("pq", /(q)/)
  p $1
  method(:other_match).call("no")
  p $1
  "ab".method(:=~)[/c/]
  p $~
  "ab".method(:=~).call(/(a)/)
  $~ = nil
  p $1
end
by_method

class String
  alias find =~
  alias_method :each_hit, :scan
end

def by_alias(read)
  p $~
  "k9".find(/(\d)/)
  return unless read

  p $1
  "a1b2".each_hit(/\d/) { print $&, $`.size }
  "m" =~ /(m)/
  p $1
end
by_alias(false)
by_alias(true)

def walk(enumerator) = enumerator.map { "#{$1}#{$~.begin(0)}" }
p walk("abab".gsub(/(b)/)), walk("abab".to_enum(:scan, /(a)/)), "a-b".gsub(/\w/).with_index { |_, index| "#{$&}#{index}" }

class Marked < String
  def sub(*) = [super, $1]
end
p Marked.new("abc").sub(/(b)/, "")

def nested(depth)
  depth.to_s =~ /(\d)/
  nested(depth - 1) if depth > 0
  print $1
end
nested(3)
puts

# The block of a thread or a fiber has its own.
"outer" =~ /(o)/
gate = Queue.new
threads = %w[a b].map { |text| Thread.new { [$1, text =~ /(.)/, gate.pop, $1] } }
Thread.pass until gate.num_waiting == 2
2.times { gate << 0 }
p threads.map(&:value), Fiber.new { [$1, "f" =~ /(f)/, $1] }.resume, $1
