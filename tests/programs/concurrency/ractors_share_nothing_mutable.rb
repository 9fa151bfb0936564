# Ractors exchange copied, moved and shareable messages, and report how they end.
Warning[:experimental] = false
Thread.report_on_exception = false

def failure
  yield
rescue Exception => e
  puts "#{e.class}: #{e.message.gsub(/0x\h+ \S+:\d+/, "0x")}"
end

Point = Struct.new(:x, :y)
Pair = Data.define(:left, :right)
class Box
  attr_accessor :content
  def initialize(content) = @content = content
end

puts "copies"
echo = Ractor.new(name: "echo") do
  while (message = Ractor.receive)
    port, payload = message
    port << payload
  end
  :stopped
end
port = Ractor::Port.new
text = +"shared"
graph = [text, text, { text => Point.new(text, 2.5) }, Box.new(Pair.new(text, 1..3)), { [1] => 2 }, ("a".."c")]
graph << graph
echo << [port, graph]
copy = port.receive
p copy[0].equal?(text), copy[0].equal?(copy[1]), copy[2]["shared"].x.equal?(copy[0]), copy.last.equal?(copy)
p copy[3].content.left.equal?(copy[0]), copy[3].content.frozen?, copy[4], copy[4].include?([1]), copy[5]
constant = Ractor.make_shareable([+"deep", { key: Box.new(+"inside") }])
echo.send([port, constant])
p port.receive.equal?(constant), constant[1][:key].content.frozen?
failure { echo << [port, proc {}] }
failure { echo << [port, Thread.current] }

p echo.name, echo.send(nil).value
failure { echo << 1 }

puts "shareable"
p [1, 2.5, 2**80, :a, nil, "a".freeze, +"a", [].freeze, [+"a"].freeze, String, /a/, 1..2, 3r, port, echo].map { Ractor.shareable?(_1) }
original = [+"a"]
p Ractor.make_shareable(original, copy: true).frozen?, original.frozen?
double = Ractor.shareable_lambda { |number| number * 2 }
p Ractor.shareable?(double), Ractor.shareable?(proc {}), Ractor.new(double) { |function| function.call(21) }.value
failure { Ractor.make_shareable(proc {}) }

puts "isolation"
outer = 1
failure { Ractor.new { outer } }
failure { Ractor.new }
p Ractor.new { "abc" =~ /b/ && [$~[0], self.class, Ractor.main?, Thread.main == Thread.current] }.value
p Ractor.main?, Ractor.current == Ractor.main
failure { Ractor.new(port) { |foreign| foreign.receive }.value }
Ractor[:local] = 1
p Ractor[:local], Ractor.new { [Ractor[:local], Ractor.store_if_absent(:local) { 5 }, Ractor[:local]] }.value

puts "failures"
broken = Ractor.new { raise ArgumentError, "inside" }
begin
  broken.value
rescue Ractor::RemoteError => e
  p e.message, e.cause, e.ractor == broken
end
watcher = Ractor::Port.new
[Ractor.new { Ractor.receive }, Ractor.new { Ractor.receive && raise }].each do |watched|
  p watched.monitor(watcher)
  watched << 1
  p watcher.receive
end
p broken.monitor(watcher), watcher.receive

puts "select, and sending to oneself"
Ractor.current << :self_addressed
p Ractor.receive
quiet = Ractor::Port.new
worker = Ractor.new(port) { |reply| (reply << :first) && Ractor.receive }
source, message = Ractor.select(quiet, port)
p source == port, message
worker << :second
source, message = Ractor.select(quiet, worker)
p source == worker, message
quiet.close
p quiet.closed?
failure { quiet << 1 }
failure { quiet.receive }
failure { Ractor.select }
