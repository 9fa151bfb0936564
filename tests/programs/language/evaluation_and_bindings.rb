def attempt
  yield
rescue SyntaxError => e
  e.class
end

class Colour
  CHANNELS = { red: 0, green: 1 }.freeze
  def initialize(*parts) = @parts = parts
  CHANNELS.each do |name, index|
    class_eval <<~RUBY, __FILE__, __LINE__ + 1
      def #{name} = [@parts[#{index}], #{name.inspect}, __LINE__]
    RUBY
  end
  %w[dark light].each { |shade| %w[red green].each { |name| module_eval "def #{shade}_#{name} = '#{shade.upcase}'" } }
  eval "private"
  def evaluation = eval("@parts.sum")
end
colour = Colour.new(7, 8)
p colour.red, colour.green, colour.light_red, colour.dark_green, colour.evaluation

count = 1
source = "count += 1"
eval source
p count, eval(count > 1 ? "'many'" : "'one'"), eval("order = [1]; BEGIN { first = 0 }; order << first")
p eval("[__FILE__, __LINE__]", binding, "given.rb", 40), attempt { eval "1 +" }, attempt { eval "/(/" }

def capture(&block) = block.binding
def scope(secret) = capture { :unused }
found = scope(41)
found.local_variable_set(:secret, found.local_variable_get(:secret) + 1)
p found.eval("secret"), found.local_variables, proc { |count, key:| }.binding.local_variable_get(:count)
p [5].map { [_1, binding.implicit_parameters, binding.implicit_parameter_get(:_1), binding.local_variable_defined?(:count)] }

def indirect = [send(:block_given?), send(:__method__), send(:local_variables), self.block_given?]
p indirect {}

def relay(*, &) = eval("format(*, &)")
p relay("%d!", 3), Kernel.eval("self")

class Deployment
  def lambda = "function of #{yield}"
  def plan = lambda { :code }
end
p Deployment.new.plan, lambda { |x| x }.lambda?

class Even
  private def ===(number) = number.even?
end
p [(2 in ^(Even.new)), (case 3 when Even.new then :even else :odd end)]
list = []
p defined?(list[0] = 1), defined?(list.nothing = 1)
def `(command) = command.frozen?
p `plain`, `#{count}`
