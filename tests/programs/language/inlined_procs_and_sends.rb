# Procs, made methods and reflection that optimised code inlines, and each way in which that can stop being right.
def attempt
  yield
rescue StandardError => e
  "#{e.class}: #{e.message.sub(/0x\h+/, "")} in #{e.backtrace_locations.first(2).map(&:label)}"
end

steps = [->(a, b) { a + b }, proc { |a, b| [a, b] }, ->(a) { return a * 2 }]
3.times { |i| p(steps.map { |step| attempt { step.call(i, 1) } }) }
3.times { |i| p(steps.map { |step| attempt { step.call([i, 1]) } }) }

def counter
  count = 0
  [-> { count += 1 }, proc { return count }]
end
bump, leave = counter
100.times { bump.call }
2.times { p bump.(), attempt { leave.call } }

def walk(depth, &visit)
  return yield(depth, :leaf) if depth.zero?

  walk(depth - 1, &visit) + walk(depth - 1, &visit)
end
p walk(4) { |depth, _| depth + 1 }
p(walk(4) { |_, kind| break kind })

class Lamp
  def initialize = @level = 0
  %w[low high].each_with_index { |name, floor| define_method("#{name}?") { @level > floor } }
  define_method(:raise_by) { |step = 1| return @level += step }
  define_method(:broken) { raise "no light" }
  def plain = :plain

  private

  def secret = :secret

  protected

  def guarded = :guarded

  public

  def ask(other) = Array.new(2) { attempt { other.public_send(:guarded) } }
end

lamp = Lamp.new
8.times do |round|
  p [lamp.low?, lamp.high?, lamp.respond_to?(:late), lamp.respond_to?(:plain), lamp.respond_to?(:secret)]
  p attempt { lamp.raise_by }, attempt { lamp.broken }, attempt { lamp.raise_by(1, 2) }[/\A[^)]*/]
  case round
  when 1 then Lamp.class_eval { def late = 1 }
  when 2 then Lamp.send(:define_method, :low?) { :other_block }
  when 3 then Lamp.send(:remove_method, :late)
  when 4 then lamp.define_singleton_method(:respond_to_missing?) { |name, _| name == :late }
  when 5 then Lamp.send(:private, :raise_by, :plain)
  when 6 then def lamp.high? = :own
  end
end

%i[secret guarded nothing].each do |name|
  p attempt { Lamp.new.send(name) }, attempt { Lamp.new.public_send(name) }
end
2.times do
  p Lamp.new.send(:secret), attempt { Lamp.new.public_send(:secret) }, attempt { Lamp.new.public_send(:broken) }
  p 7.send(:clamp, 1, 5), [3, 1].__send__(:sum, 0) { _1 * 2 }, 2.5.public_send("round", half: :even)
  p attempt { 7.send(3) }[/\A.*string/]
end
p Lamp.new.ask(Lamp.new)

class Wide
  NAMES = (1..40).map { :"@v#{_1}" }
  def initialize
    @v1 = @v2 = @v3 = @v4 = @v5 = @v6 = @v7 = @v8 = @v9 = @v10 = @v11 = @v12 = @v13 = @v14 = @v15 = @v16 = 0
    @v17 = @v18 = @v19 = @v20 = @v21 = @v22 = @v23 = @v24 = @v25 = @v26 = @v27 = @v28 = @v29 = @v30 = @v31 = @v32 = 0
  end

  def step(number) = @v33 = @v17 = number
end
wide = Wide.new
5.times do |round|
  wide.freeze if round == 3
  p attempt { wide.step(round) }.to_s[/\A\w+/], Wide.new.tap { _1.step(round) }.instance_variables.last
end
