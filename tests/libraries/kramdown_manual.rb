# frozen_string_literal: true

# Turns the chapters of a manual from Markdown into HTML and LaTeX with kramdown.
require "kramdown"
require "zlib"

CHAPTERS = Integer(ARGV[0] || 150)
WORDS = %w[board wire solder flux joint heat copper pad trace pin socket iron tip lead].freeze

def sentence(seed) = Array.new(6 + (seed % 9)) { |index| WORDS[((seed * 7) + (index * index)) % WORDS.size] }.join(" ")

def chapter(number)
  <<~MARKDOWN
    # Chapter #{number}: the #{WORDS[number % WORDS.size]}

    * Contents
    {:toc}

    The *#{sentence(number)}* needs **#{sentence(number + 1)}** -- "or so" they say... See [the guide][guide],
    <https://example.org/#{number}> and `code(#{number}) < 3`.[^note] It's &copy; HTML & <span>more</span>.

    ## Steps
    {: .steps}

    1. #{sentence(number + 2)}
    2. #{sentence(number + 3)}
       * inner _#{sentence(number + 4)}_
       * ![a picture](p#{number}.png "Picture")

    > #{sentence(number + 5)}
    > #{sentence(number + 6)}

    | Part | Count | Note |
    |:-----|------:|:----:|
    | #{WORDS[number % 5]} | #{number * 3} | **new** |
    | #{WORDS[number % 7]} | #{number + 11} | `old` |

    ~~~
    def part_#{number} = "<#{number}>"
    ~~~

    Term
    : #{sentence(number + 7)}

    <div markdown="1">Inside *a block*.</div>

    ---

    [guide]: https://example.org/guide "The guide"
    [^note]: #{sentence(number + 8)}
    *[HTML]: Hypertext Markup Language
  MARKDOWN
end

checksum = 0
CHAPTERS.times do |number|
  document = Kramdown::Document.new(chapter(number), syntax_highlighter: nil)
  outputs = [document.to_html, document.to_latex]
  puts outputs if number.zero?
  checksum = Zlib.crc32(outputs.join, checksum)
end
puts "#{CHAPTERS} chapters, checksum #{checksum}"
puts Kramdown::Document.new("<h2>Back</h2><p>From <em>HTML</em> &amp; on.</p>", input: "html").to_kramdown
