# The methods of Hash, Set, Struct, String, Range and Enumerator that take a block, with blocks that change the receiver
# under them. A line has a method's outcomes for each change: its result, the receiver and what the block was given.
ANSWERS = [->(turn) { turn.odd? }, ->(turn) { turn != 1 }].freeze
NUMBERS = [->(turn) { -turn % 3 }].freeze
PAIRS = [->(turn) { [turn % 2, turn] }].freeze
TESTS = %i[select filter_map find_all reject take_while drop_while find find_index count any? all? none? one? partition
           each reverse_each each_with_index each_entry map flat_map group_by chunk slice_when chunk_while slice_before
           slice_after inject].freeze
FILTERS = %i[select! keep_if reject! delete_if].freeze
MEASURES = %i[sum uniq min max minmax min_by max_by minmax_by sort_by].freeze

class Sweep
  def initialize(title, changes, view = :itself.to_proc, &make)
    @title = title
    @changes = changes
    @view = view
    @make = make
  end

  def try(names, answers, *arguments, but: [])
    Array(names).each do |name|
      outcomes = @changes.except(*but).map do |label, change|
        "#{label}:#{answers.map { |answer| outcome(name, arguments, change, answer) }.uniq.join("|")}"
      end
      puts "#{@title} #{name}#{arguments.inspect unless arguments.empty?} #{outcomes.join(" ")}"
    end
  end

  def enumerable
    try(TESTS, ANSWERS)
    try(MEASURES, NUMBERS)
    try(:to_h, PAIRS)
    try(%i[each_slice each_cons cycle min max min_by each_with_object], NUMBERS, 2)
    try(:zip, NUMBERS, [7, 8])
    try(:grep, NUMBERS, Object)
    self
  end

  private

  def outcome(name, arguments, change, answer)
    subject = @make.call
    seen = []
    result = begin
      given = @view.call(subject).public_send(name, *arguments) do |*values|
        seen << values.inspect[1..-2]
        raise IndexError, "endless" if seen.size > 12

        change.call(subject) if seen.size < 3
        answer.call(seen.size - 1)
      end
      Enumerator === given ? given.first(20) : given
    rescue StandardError => e
      "#{e.class}(#{e.message[/\A[^:]{0,30}/]})"
    end
    "#{result.inspect}/#{subject.inspect}/#{seen.join(";")}".gsub(/ |#<struct/, "")
  end
end

[4, 10].each do |size|
  changes = {
    shift: :shift.to_proc, last: ->(hash) { hash.delete(hash.keys.last) }, clear: :clear.to_proc,
    rehash: :rehash.to_proc,
    add: ->(hash) { hash[50] = 0 }, set: ->(hash) { hash.each_key { hash[_1] = _1 + 20 } }, freeze: :freeze.to_proc,
    replace: ->(hash) { hash.replace({ 3 => 0, 30 => 1 }) }, identity: :compare_by_identity.to_proc
  }
  sweep = Sweep.new("Hash#{size}", changes) { (1..size).to_h { [_1, _1] } }
  sweep.enumerable if size == 4
  sweep.try(size == 4 ? FILTERS : [*FILTERS, :each, :select, :reject, :any?], ANSWERS)
  sweep.try(%i[each_key each_value transform_keys transform_keys! transform_values], NUMBERS)
  # CRuby brings the deleted pair back in a small Hash alone.
  sweep.try(:transform_values!, NUMBERS, but: size == 4 ? [:shift] : [])
  sweep.try(%i[merge update], NUMBERS, { 1 => 7, 40 => 8, 4 => 9, 2 => 6 })
  sweep.try(%i[transform_keys transform_keys!], NUMBERS, { 2 => 4 })
  sweep.try(:fetch_values, NUMBERS, 9, 1, 40, 4)
  sweep.try(%i[fetch delete], NUMBERS, 40)
end
changes = { shift: :shift.to_proc, add: ->(hash) { hash[50] = 0 }, clear: :clear.to_proc }
updating = ->(hash) { { 1 => 0, 2 => 0, 3 => 0 }.enum_for(:update, hash) }
Sweep.new("argument", changes, updating) { { 1 => 1, 2 => 2, 3 => 3 } }.try(:each, NUMBERS)

changes = {
  first: ->(set) { set.delete(set.first) }, last: ->(set) { set.delete(set.to_a.last) }, clear: :clear.to_proc,
  add: ->(set) { set << 50 }, again: ->(set) { set << 4 }, merge: ->(set) { set.merge([4]) }, reset: :reset.to_proc,
  replace: ->(set) { set.replace([3, 30]) }, freeze: :freeze.to_proc, identity: :compare_by_identity.to_proc
}
sweep = Sweep.new("Set", changes) { Set[1, 2, 3, 4] }.enumerable
sweep.try([*FILTERS, :map!, :classify, :divide], ANSWERS)

Four = Struct.new(:a, :b, :c, :d)
changes = { set: ->(four) { four.members.each { four[_1] += 10 } }, freeze: :freeze.to_proc }
Sweep.new("Struct", changes) { Four.new(1, 2, 3, 4) }.enumerable.try(:each_pair, NUMBERS)

changes = {
  clear: :clear.to_proc, chop: :chop!.to_proc, grow: ->(text) { text << "b\nz" }, upcase: :upcase!.to_proc,
  byte: ->(text) { text.setbyte(-1, 98) }, binary: ->(text) { text.force_encoding("BINARY") }, freeze: :freeze.to_proc,
  replace: ->(text) { text.replace("b b\nb" * 9) }
}
["ab\nb c", "éb\nb c"].each do |start|
  sweep = Sweep.new("String", changes) { start.dup }
  sweep.try(%i[each_char chars each_byte bytes each_codepoint codepoints each_line lines], NUMBERS)
  sweep.try(:each_grapheme_cluster, NUMBERS)
  ["b", /b/, "", //].each { sweep.try(%i[sub sub! gsub gsub! scan], NUMBERS, _1) }
  # solder refuses to go on splitting an overwritten String, and CRuby unpacks stale memory from a resized one.
  [" ", "b", /b/, "", //].each { sweep.try(:split, NUMBERS, _1, but: %i[upcase byte]) }
  sweep.try(:each_line, NUMBERS, "b")
  sweep.try(:unpack, NUMBERS, "aCa*", but: %i[clear chop grow replace])
end
Sweep.new("String", changes) { +"a\xffb\xfec" }.try(%i[scrub scrub!], [:to_s.to_proc])
[%w[a d], %w[ay bb], %w[8 11], %w[é ì]].each do |first, last|
  Sweep.new("String", changes) { first.dup }.try(:upto, NUMBERS, last)
  Sweep.new("limit", changes, ->(limit) { first.enum_for(:upto, limit) }) { last.dup }.try(:each, NUMBERS)
  [Sweep.new("begin", changes, ->(text) { text..last }) { first.dup },
   Sweep.new("end", changes, ->(text) { first..text }) { last.dup }].each do |range|
    range.try(%i[each reverse_each], NUMBERS)
    range.try(:step, NUMBERS, 2)
  end
end

changes = { pop: :pop.to_proc, shift: :shift.to_proc, grow: ->(list) { list << 9 }, reverse: :reverse!.to_proc }
Sweep.new("each", changes, :each.to_proc) { [1, 2, 3, 4] }.enumerable
%i[each map select reject! map! each_index reverse_each each_with_index].each do |name|
  sweep = Sweep.new(name, changes, ->(list) { list.enum_for(name) }) { [1, 2, 3, 4] }
  sweep.try(%i[with_index each_with_index], ANSWERS)
  sweep.try(:with_object, ANSWERS, 0)
end
Sweep.new("chain", changes, ->(list) { list.each + list }) { [1, 2, 3] }.try(:map, NUMBERS)
Sweep.new("product", changes, ->(list) { Enumerator.product(list, list) }) { [1, 2] }.try(:map, NUMBERS)
Sweep.new("zip", changes, ->(list) { (1..5).lazy.zip(list, list.each) }) { [1, 2, 3, 4] }.try(:map, NUMBERS)
sweep = Sweep.new("lazy", changes, :lazy.to_proc) { [1, 2, 3, 4] }
sweep.try(%i[map select reject filter_map flat_map take_while drop_while uniq with_index chunk_while each], ANSWERS)
sweep.try(%i[grep grep_v], ANSWERS, 2..3)

# Which operators are sent, to what, and in which order.
class Loud
  include Comparable

  LOG = []
  attr_reader :number

  def initialize(number) = @number = number
  def inspect = "L#{number}"
  def note(operator, other) = LOG << "#{number}#{operator}#{other.number if other.is_a?(Loud)}"
  def <=>(other) = note("<=>", other) && (number <=> other.number if other.is_a?(Loud))
  def ==(other) = note("==", other) && other.is_a?(Loud) && number == other.number
  def succ = note("succ", nil) && Loud.new(number + 1)
  def +(other) = note("+", other) && Loud.new(number + other.number)
end

def louds(*numbers) = numbers.map { Loud.new(_1) }

def listen(label)
  Loud::LOG.clear
  puts "#{label} #{yield.inspect} #{Loud::LOG.join(" ")}"
rescue StandardError => e
  puts "#{label} #{e.class} #{Loud::LOG.join(" ")}"
end

one, two, four, seven = louds(1, 2, 4, 7)
{ array: louds(3, 1, 4, 2), each: louds(3, 1, 4, 2, 5).each, struct: Four.new(*louds(3, 1, 4, 2)),
  set: Set.new(louds(3, 1, 4, 2)), lazy: louds(3, 1, 4, 2).lazy, closed: one..four, open: one...four,
  empty: four..one, single: two..Loud.new(2) }.each do |label, subject|
  %i[min max to_a first].each { |name| listen("#{label} #{name}") { subject.public_send(name) } }
  # Whether an Array or a Range seeks the least or the greatest first is up to CRuby's C compiler.
  listen("#{label} minmax") { subject.each.minmax }
  %i[min_by max_by minmax_by].each { |name| listen("#{label} #{name}") { subject.public_send(name, &:itself) } }
  %i[min max minmax].each { |name| listen("#{label} #{name} block") { subject.public_send(name) { |a, b| b <=> a } } }
  %i[include? count find_index any? all? one? none? sum].each do |name|
    listen("#{label} #{name}") { subject.public_send(name, Loud.new(2)) }
  end
  listen("#{label} grep") { subject.grep(Loud.new(2)).to_a }
  listen("#{label} chunk") { subject.chunk(&:itself).to_a }
  listen("#{label} slice_before") { subject.slice_before(Loud.new(2)).to_a }
end
[one..four, one...four, (one..), (..four)].each do |range|
  [two, seven, Loud.new(4), two..four, two...seven, (two..)].each do |other|
    %i[cover? === == overlap?].each { |name| listen("#{range.inspect} #{name}") { range.public_send(name, other) } }
  end
  listen("step") { range.step(two).first(3) }
  listen("clamp") { seven.clamp(range) }
end
left, right = Array.new(2) { { a: Loud.new(1), b: Loud.new(2) } }
right = right.to_a.reverse.to_h.merge(a: Loud.new(3))
%i[== <= >=].each { |name| listen("Hash #{name}") { left.public_send(name, right) } }
%i[key value? rassoc].each { |name| listen("Hash #{name}") { left.public_send(name, two) } }
listen("Hash assoc") { left.invert.assoc(two) }
listen("Hash any?") { left.any?([:b, seven]) }
listen("Struct ==") { Four.new(*louds(1, 2, 3, 4)) == Four.new(*louds(1, 2, 5, 4)) }
