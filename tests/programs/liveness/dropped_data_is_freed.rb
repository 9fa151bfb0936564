# What the main program or a method has let go of does not linger in its Message.
COUNT = GC.stress ? 400 : 50_000

def live = GC.start || GC.stat(:heap_live_slots)

base = live
table = Array.new(COUNT) { |index| [index] }
p live - base >= COUNT, table.size == COUNT
table = nil
p live - base < COUNT

def within_a_method(base)
  table = Array.new(COUNT) { |index| [index] }
  p table.size == COUNT
  table = nil
  p live - base < COUNT
end
within_a_method(base)
