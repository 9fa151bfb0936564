# A long slice or copy shares its source's memory at first. No change to either may show in the other.
SLICES = {
  dup: ->(a) { a.dup }, range: ->(a) { a[3..] }, length: ->(a) { a[2, 180] }, first: ->(a) { a.first(190) },
  last: ->(a) { a.last(190) }, drop: ->(a) { a.drop(1) }, replace: ->(a) { [].replace(a) }, new: ->(a) { Array.new(a) },
  splat: ->(a) { _, *rest = a; rest }
}
CHANGES = [
  ->(a) { a[5] = :x }, ->(a) { a[-1] = :x }, ->(a) { a[4, 2] = %i[x y] }, ->(a) { a[4..9] = :x }, ->(a) { a[300] = :x },
  ->(a) { a << :x }, ->(a) { a.pop; a.push(:x, :y) }, ->(a) { a.shift; a.unshift(:x) }, ->(a) { a.pop(3).fill(:x) },
  ->(a) { a.shift(3); a.unshift(:x, :y) }, ->(a) { a.insert(3, :x) }, ->(a) { a.delete_at(170) }, ->(a) { a.delete(50) },
  ->(a) { a.slice!(2, 150).fill(:x) }, ->(a) { a.concat(a) }, ->(a) { a.clear << :x }, ->(a) { a.fill(:x, 7, 2) },
  ->(a) { a.fill { -_1 } }, ->(a) { a.map! { [_1] } }, ->(a) { a.select!(&:odd?) }, ->(a) { a.reverse! },
  ->(a) { a.rotate!(2) }, ->(a) { a.rotate!(-2) }, ->(a) { a.sort_by!(&:-@) }, ->(a) { a.sort! { _2 <=> _1 } },
  ->(a) { a.shuffle!(random: Random.new(1)) }, ->(a) { a.uniq! { _1 / 2 } }, ->(a) { a.push(nil).rotate!(-1).compact! }
]

def fingerprint(array) = array.flatten.each_with_index.sum { |value, index| (Integer === value ? value : 7) * index } % 9973

SLICES.each do |name, slice|
  prints = CHANGES.map do |change|
    source = (0...200).to_a
    changed, kept = slice.(source), slice.(source)
    change.(changed)
    untouched = fingerprint(source)
    change.(source)
    untouched + 3 * fingerprint(changed) + 5 * fingerprint(kept) + 7 * fingerprint(source)
  end
  puts "#{name}: #{prints.join(" ")}"
end

frozen = (0...200).to_a.freeze
p frozen.drop(1).tap { _1[0] = :x }.first(2), frozen.first(2)

# A copy of a Hash shares its index.
hash = (1..20).to_h { [_1, _1] }
copy = hash.dup
copy[:new] = 1
hash[:other] = 2
hash.delete(3)
copy[4] = :changed
p hash.values_at(:new, :other, 3, 4), copy.values_at(:new, :other, 3, 4)
hash.each { p hash.dup.update(added: 1).size; break }

# Young objects that are moved about inside an old Array survive a minor collection.
old = Array.new(1000)
GC.start
10.times do |round|
  old[0] = "young #{round}"
  old.reverse!
  old.insert(400, "inserted #{round}").delete_at(0)
  old.fill("filler #{round}", 100 + round, 300)
  GC.start(full_mark: false)
  Array.new(100) { "garbage #{_1}" }
end
p old.compact.tally
p [1].fill(7, 3, 0), [1].fill(7, 3, -1), [1].fill(7, 3..1)
