# What a program can see of the collector.
def fill(count) = count.times { |index| yield "key #{index}", index }

before = GC.count
GC.start
p GC.count > before, GC.stat(:major_gc_count) > 0, GC.stat[:count] >= before
allocated = GC.stat(:total_allocated_objects)
kept = Array.new(100) { Object.new }
p GC.stat(:total_allocated_objects) - allocated >= kept.size
p((GC.stat(:nonsense) rescue $!), (GC.stat("count") rescue $!))
p GC.disable, GC.disable
before = GC.count
fill(200) { |key, _| key * 30_000 }
p GC.count == before, GC.enable, GC.enable

map = ObjectSpace::WeakMap.new
key = +"kept"
value = +"value"
map[key] = value
map[1] = 2.5
map[2**40] = :wide
fill(300) { |lost, _| map[lost] = value }
fill(300) { |lost, index| map[index + 2] = lost }
GC.start
p map.keys.size < 20, map[key], map[+"kept"], map[1], map[2**40], map.key?(key), map.delete(key), map.key?(key)

keyed = ObjectSpace::WeakKeyMap.new
keyed[key] = [1, 2]
fill(300) { |lost, index| keyed[lost] = index }
GC.start
p keyed["kept"], keyed.getkey("kept").equal?(key), keyed.key?("key 7") && keyed.key?("key 8")
p(((keyed[1] = 2) rescue $!))

numbers = Array.new(5) { GC.start || Array.new(60) { Object.new.object_id } }.flatten
p numbers.uniq.size, key.object_id == key.object_id

$finalized = 0
def finalizer = proc { $finalized += 1 }
fill(100) { |lost, _| ObjectSpace.define_finalizer(lost, finalizer) }
GC.start
p $finalized > 80
ObjectSpace.define_finalizer(key, proc { puts "finalized at the end" })
at_exit { puts "at_exit" }

[-> { "x" * (2**60) }, -> { Array.new(2**58) }].each do |absurd|
  absurd.call
rescue NoMemoryError => e
  p e
end

class Service
  def name = "service"
end
def decorate(seen) = Class.new(Service) { def name = "#{super}!" }.tap { seen[_1] = true }.new.name
classes = ObjectSpace::WeakMap.new
p Array.new(GC.stress ? 30 : 3000) { decorate(classes) }.uniq
GC.start
p classes.keys.size < 600, Service.subclasses.size < 600
