# Repeats whose rounds can match nothing, repeats of repeats, absence, and folding to several letters.
def show(pattern, *texts)
  built = Regexp.new(pattern.source.dup << "(?#)", pattern.options)
  texts.each { |text| p [pattern, pattern.match(text)&.to_a, built.match(text)&.to_a] }
end

show(/(?:b?|a??[^a]+){0,5}(?:\w(a*)*){,2}/, "ab1a")
show(/[^a](?:(\d*+|[^a]{3,6})a?+|){3,6}((?:c|)*+b)/, "1aabb")
show(/(?:|a){2}b/, "ab", "aab")
show(/(?:|a){9}b/, "ab", "aab")
show(/(|a){1,3}?b/, "aab")
show(/(?:^|a){2}$/, "a")
show(/(?:^|a){8}$/, "a")
show(/^(?:(a)|()|())*$/, "aaa")
show(/(?:(ca|.(b++|){0,3}){2,3}){2}?/, "aaba")
show(/(?>b(()+)*){,2}/, "bb")
show(/([ab](a{2,3}\w*+a||\d){1,2})*+b++/, "baaaab")
show(/(?:(?>()b*+|)\1+|(\b|)|(?:)??){0,3}/, "bba")
$VERBOSE = nil
["(?:a??)+b?", "(?:a*)*?b", "(?:(a)+)*?$", "(?:a+){2,3}", "(?i:a?)+"].each { show(Regexp.new(_1), "aaab", "aa") }
show(/(?~a*)/, "", "b")
show(/(?~ab?)b/, "abb", "babaca")
show(/.(?~[ab]a+)/, "aaaab")
show(%r{/\*(?~\*/)\*/}, "/* a */ b */")
show(/\A[ß]\z/i, "SS", "ß", "s")
show(/\A[[:alpha:]]{1,2}\z/i, "éss", "éab")
show(/s{2}/i, "1ß")
