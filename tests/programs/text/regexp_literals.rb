# Optimised builds compile literals ahead. Each must behave as the same pattern built at run time.
TEXTS = ["", "ab", "aab abb\nAB", "x12.5é, 日本ab", "((a)(b))c", "abab cdcd\n", "é" * 9 + "b"].freeze

def check(literal)
  built = Regexp.new(literal.source.dup << "(?#)", literal.options)
  results = [literal, built].map do |regexp|
    TEXTS.map { |text| [text.match(regexp)&.to_a, text.rindex(regexp), text.gsub(regexp, "<\\0>")] }
  end
  puts "#{literal.inspect} #{results.uniq.size} #{results.first.map(&:last).join("|").inspect} #{results.first.to_s.sum}"
end

[/ab/, /a+b/, /(a|ab)(c|b)?/, /\d+(?:\.\d+)?/, /[^ ]{2,3}b/, /.{9}/, /\S+?b/, /^\w+$/, /b\Z|\Aa/, /\bab\B/i, /\Ga/,
 /(?<=é|a)b/, /(?<![a-z])./, /(?=(\w))\w(?!b)/, /(\w\w)\1/, /(A)\1/i, /(?>a*)b/, /a*+b/, /(?:a|b){2,70}/, /a\Kb/,
 /(?<all>\((?:[^()]|\g<all>)*\))/, /(a)?(?(1)b|c)/, /(?~ab)/, /\p{Han}+|é/, /(a|\2b|())*/, /\w*\s/].each { check(_1) }

# An interpolated constant is only guessed at.
WORD = /[a-z]+/i
SIGN = "[+-]"
module Other
  DIGITS = /\d+/
end
def pattern = /#{WORD}#{SIGN}#{Other::DIGITS.source}/
p pattern, pattern.match("Ab-12x").to_a, pattern.equal?(pattern)
SIGN.replace("=")
p pattern, pattern.match("Ab-12x"), pattern.match("Ab=12x").to_a

# None of these may take longer than the text is long.
long = "a" * 20_000
p(/\A(a|a)*\z/.match?("#{long}!"), /\A(a*)*b/.match?(long), /(a+)+[bc]/.match?(long), /\A(?:(?=a*)a)*[bc]/.match?(long))
p(/\A(?:a?){30}a{30}\z/.match?("a" * 30), /\s*[bc]/.match?(" " * 20_000), /(?:a|b)*c/.match("#{long}c")[0].size)
p(/\A(\w+\s?)*\z/.match("#{"word " * 400}!"), /((a|aa)+)[bc]|a!/.match("#{"a" * 60}!").to_a)

begin
  Regexp.new("^(a*)*\\1b?$", timeout: 0.01).match?("#{"a" * 60}x")
rescue Regexp::TimeoutError => e
  p e
end
