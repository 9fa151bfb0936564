# What the block of an Enumerable method receives when `each` yields no value, one Array, or several values.
class Source
  include Enumerable

  def initialize(*values) = @values = values
  def each = yield(*@values)
end

def two(left, right) = $seen << [left, right]

BLOCKS = [
  proc { |*all| $seen << all }, proc { |a = :none| $seen << a }, ->(*all) { $seen << all }, ->(a) { $seen << a },
  ->(a, b) { $seen << [a, b] }, ->(a, b, c) { $seen << [a, b, c] }, ->(a, b = :none) { $seen << [a, b] },
  ->(a, *rest) { $seen << [a, rest] }, ->(a = :none) { $seen << a }, -> { $seen << :called }, method(:two).to_proc
].freeze
CALLS = [
  [:select], [:reject], [:find], [:partition], [:group_by], [:sort_by], [:min_by], [:max_by], [:minmax_by], [:min_by, 1],
  [:max_by, 1], [:grep, Object], [:grep_v, 0], [:drop_while], [:take_while], [:each_entry], [:cycle, 2], [:reverse_each],
  [:sum, []], [:zip, [3]], [:zip, 3..4], [:zip], [:zip, [3], [4]], [:chunk], [:slice_before], [:slice_after],
  [:map], [:flat_map], [:filter_map], [:count], [:find_index], [:any?], [:all?], [:none?], [:one?], [:uniq]
].freeze

[Source.new, Source.new([1, 2]), Source.new(1, 2), { 1 => 2 }, [[1, 2]], [1].each_with_index].each_with_index do |source, number|
  CALLS.each do |name, *arguments|
    results = BLOCKS.map do |block|
      $seen = []
      result = source.public_send(name, *arguments, &block)
      result.to_a if result.is_a?(Enumerator) && !result.equal?(source)
      $seen.inspect[1..-2].delete(" ")
    rescue ArgumentError
      "!"
    end
    puts "#{number} #{name}#{arguments}: #{results.join(" ")}"
  end
end

p [[1].each, ["é"].each, [1].each_slice(2), [1].lazy, [1].lazy.map {}, [1].each + [2], 1.step(3), Enumerator.product([1]),
   Enumerator.allocate].map { it.inspect.encoding }
