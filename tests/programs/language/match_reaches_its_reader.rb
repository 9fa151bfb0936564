def by_splat(text) = case text when *[/x/, /(b)/] then $1 end

def by_passed_block(text)
  shout = proc { $1.upcase }
  [text.gsub(/(.)/, &shout), text.chars.grep(/(b)/, &shout)]
end

def by_enumerator(text)
  matches = text.to_enum(:scan, /./)
  [text.gsub(/(.)/).with_index { |_, index| "#{$1}#{index}" }, matches.map { Regexp.last_match.begin(0) }]
end

def elsewhere(text) = text =~ /(.)/

def undisturbed(text)
  text =~ /(b)/
  elsewhere("z")
  [1].map { $1 }
end

p by_splat("ab"), by_passed_block("ab"), by_enumerator("ab"), undisturbed("ab")
