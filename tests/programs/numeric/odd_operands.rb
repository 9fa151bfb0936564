def t
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.sub(/#\w+\z/, '')}"
end

[Complex(4, 0), Complex(4, 1), Complex(-4, -0.0), Complex(-3, -4), Complex(1/2r, 3)].each { |z| t { Math.sqrt(z) } }
[:a, 1, "x", "2", nil, Complex(1, 2)].product([:a, 1, 1.5, "x", Complex(1, 1)]) do |real, imaginary|
  t { Complex(real, imaginary, exception: false) }
end
[".", "-.", "./2", ".e1", "1./2", "._1", ". ", "1/.", "1/.5", ".."].each do |text|
  t { Rational(text) }
  t { text.to_r }
end
t { (1.0..2.0).first(0) }
t { (1.0..2.0).min(0) }
t { [(1.0..2.0).take(0), (1..).first(0), ("a".."c").first(0)] }
chain = [1].each + [2]
t { chain.next }
t { [chain.each.next, chain.with_index.next, chain.zip([3]), [3].zip(chain), chain.lazy.next] }
t { Module.new { refine(String) { import_methods Comparable } } }
