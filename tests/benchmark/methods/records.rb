# frozen_string_literal: true

require_relative "support/timing"

Point = Struct.new(:x, :y)
Named = Struct.new(:x, :y, keyword_init: true)

Version = Struct.new(:number) do
  include Comparable

  def <=>(other) = number <=> other.number
end

point = Point.new(1, 2)
twin = Point.new(1, 2)
older = Version.new(1)
newer = Version.new(2)

Timing.time("Struct.new") { Point.new(1, 2) }
Timing.time("Struct.new with keywords") { Named.new(x: 1, y: 2) }
Timing.time("Struct member") { point.x = point.y - 1 }
Timing.time("Struct#[]") { point[:y] }
Timing.time("Struct#==") { point == twin }
Timing.time("Struct#hash") { point.hash }
Timing.time("Struct#dup") { point.dup }
Timing.time("Struct#to_a") { point.to_a }
Timing.time("Struct#to_h") { point.to_h }
Timing.time("Struct#inspect") { point.inspect }
Timing.time("Comparable#<") { older < newer }
Timing.time("Comparable#==") { older == newer }
Timing.time("Comparable#clamp") { older.clamp(older, newer) }

Timing.each_size do |size|
  data = Timing.words(size).each_with_index.map { |word, index| [word, index, :symbol] }
  dumped = Marshal.dump(data)
  Timing.time("Marshal.dump") { Marshal.dump(data) }
  Timing.time("Marshal.load") { Marshal.load(dumped) }
end
