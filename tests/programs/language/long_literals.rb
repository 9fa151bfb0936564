# Long literals of plain data are copied from a table, and each evaluation still gives objects of its own.
def list
  [
    0, "é1", :s2, 3.5, nil, true, [6, ["x"], []], 1099511627783,
    8, "é9", :s10, 11.5, nil, true, [14, ["x"], []], 1099511627791,
    16, "é17", :s18, 19.5, nil, true, [22, ["x"], []], 1099511627799,
    24, "é25", :s26, 27.5, nil, true, [30, ["x"], []], 1099511627807,
    32, "é33", :s34, 35.5, nil, true, [38, ["x"], []], 1099511627815,
    40, "é41", :s42, 43.5, nil, true, [46, ["x"], []], 1099511627823,
    48, "é49"
  ]
end

def pairs
  {
    10 => 0, :a1 => "é1", "k2" => :s2, 13 => 3.5, :a4 => nil, "k5" => true,
    16 => [6, ["x"], []], :a7 => 1099511627783, "k8" => 8, 19 => "é9", :a10 => :s10, "k11" => 11.5,
    112 => nil, :a13 => true, "k14" => [14, ["x"], []], 115 => 1099511627791, :a16 => 16, "k17" => "é17",
    118 => :s18, :a19 => 19.5, "k20" => nil, 121 => true, :a22 => [22, ["x"], []], "k23" => 1099511627799,
    124 => 24, :a25 => "é25", "k26" => :s26, 127 => 27.5, :a28 => nil, "k29" => true,
    130 => [30, ["x"], []], :a31 => 1099511627807, "k32" => 32, 133 => "é33", :a34 => :s34, "k35" => 35.5,
    136 => nil, :a37 => true, "k38" => [38, ["x"], []], 139 => 1099511627815, :a40 => 40, "k41" => "é41",
    142 => :s42, :a43 => 43.5, "k44" => nil, 145 => true, :a46 => [46, ["x"], []], "k47" => 1099511627823,
    148 => 48, :a49 => "é49"
  }
end

first = list
first[1] << "!"
first[6][1][0] << "y"
first[6][2] << 1
first << :more
p first, list, list[1].frozen?, (+(text = list[1])).equal?(text), list[1].encoding, list.grep(Integer).sum
changed = pairs
changed[:a1] << "!"
changed.delete(10)
p changed, pairs, pairs.keys.grep(String).all?(&:frozen?), pairs["k2"]

count = 0
step = -> { GC.start if (count += 1) % 10 == 0; "item #{count}" }
p [step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[],
   step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[],
   step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], step[], { a: 1 }, 1..2]
