# Each Array method that takes a block, with blocks that change the Array under it.
CHANGES = {
  reverse: ->(list) { list.reverse! }, pop: ->(list) { list.pop }, shift: ->(list) { list.shift },
  clear: ->(list) { list.clear }, grow: ->(list) { list << (list.size * 10) if list.size < 8 },
  replace: ->(list) { list.map! { _1.to_i + 100 } }, unshift: ->(list) { list.unshift(-list.size) if list.size < 8 }
}.freeze
ANSWERS = [->(turn) { turn.odd? }, ->(turn) { turn != 2 }, ->(turn) { turn > 1 }].freeze
NUMBERS = [->(turn) { turn % 3 }, ->(turn) { -turn }].freeze

def try(name, answers, *arguments)
  CHANGES.each do |label, change|
    results = answers.map do |answer|
      list = [1, 2, 3, 4, 5]
      seen = []
      result = list.public_send(name, *arguments) do |*values|
        seen << values.inspect[1..-2]
        break :endless if seen.size > 30

        change.call(list)
        answer.call(seen.size - 1)
      end
      "#{(Enumerator === result ? result.to_a : result).inspect} #{list} #{seen.join(";")}".delete(" ")
    rescue StandardError => e
      e.class
    end
    puts "#{name} #{label} #{results.join(" ")}"
  end
end

%i[select filter_map find_all reject select! keep_if reject! delete_if take_while drop_while index rindex find rfind find_index count
   any? all? none? one? partition each each_index reverse_each each_with_index each_entry map map! flat_map group_by
   chunk slice_when chunk_while slice_before inject bsearch bsearch_index].each { |name| try(name, ANSWERS) }
%i[sum uniq uniq! min max minmax min_by max_by minmax_by sort_by sort_by! sort].each { |name| try(name, NUMBERS) }
try(:to_h, [->(turn) { [turn, 1] }])
try(:fill, NUMBERS)
try(:fetch_values, NUMBERS, 0, 9, 1, 8, 4)
try(:zip, NUMBERS, [7, 8, 9])
try(:grep, NUMBERS, Integer)
try(:each_with_object, NUMBERS, 0)
%i[each_slice each_cons cycle min max combination permutation].each { |name| try(name, NUMBERS, 2) }
