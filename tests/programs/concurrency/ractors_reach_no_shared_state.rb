# What a Ractor other than the main one may not reach.
Warning[:experimental] = false
LIST = [1]
FROZEN = [1, "a".freeze].freeze
$count = 1
class Box
  ITEMS = +"items"
  @@made = 0
  @plain = []
  @number = 2
  def self.made = @@made
  def self.make = @@made = 1
  def self.plain = @plain
  def self.number = @number
  def self.renumber = @number = 3
  def self.items = ITEMS
  def self.reach(name) = send(name)
  def self.list = LIST
  def self.frozen_list = FROZEN
  def self.scoped = Box::ITEMS
  def self.count = $count
  def self.recount = $count = 2
  def self.special = [$stdout.class, $VERBOSE, $DEBUG, $~, $!, $_, $$.class]
  def self.program = $0.class
  def self.separator = $/
end

%i[made make plain number renumber items list frozen_list scoped count recount special program separator].each do |name|
  p(Ractor.new(name) do |name|
    Box.reach(name)
  rescue => e
    [e.class, e.message]
  end.value)
end
p LIST, $count, Box.plain, Box.made
