# frozen_string_literal: true

require_relative "samples"

# Calls every method of the core classes, on odd receivers, with odd arguments and blocks. Any exception will do.
class MethodFuzzer
  CALLS = 24
  class Enough < StandardError
  end

  # Each value in it is a description and a lambda.
  Call = Data.define(:arguments, :keywords, :answer) do
    def to_s
      listed = arguments.map(&:first) + keywords.map { |key, (text, _)| "#{key}: #{text}" }
      "(#{listed.join(", ")})#{" { #{answer.first} }" if answer}"
    end
  end

  # These wait, end or change the process, or reach beyond it.
  LEFT_OUT = %i[
    ` abort at_exit autoload binding chdir chown chroot daemon exec exit exit! fchdir fcntl for_fd fork gets ioctl irb
    flock lchown load mkfifo open popen readline readlines require require_relative select set_trace_func sleep spawn
    stop syscall system trace_var trap umask wait wait_priority wait_readable wait_writable chmod lchmod kill
    default_external= default_internal= abort_on_exception= handle_interrupt
  ].freeze
  INITIALIZERS = %i[initialize initialize_copy initialize_dup initialize_clone marshal_load marshal_dump].freeze
  MODULES = [Kernel, Math, Marshal, JSON, ObjectSpace, Comparable, Warning, FileTest].freeze
  KEYWORDS = %i[chomp capacity encoding half random step by to in exception freeze mode offset buffer invalid replace
                symbolize_names max_nesting timeout uplevel cause receiver key size precision keyword_init].freeze

  # How a receiver differs from its sample.
  GUISES = {
    plain: ->(sample) { sample }, frozen: ->(sample) { sample.freeze },
    allocated: ->(sample) { sample.class.allocate }, dup: ->(sample) { sample.dup },
    subclass: ->(sample) { Class.new(sample.class).allocate.tap { |copy| copy.__send__(:initialize_copy, sample) } },
    uninitialized: ->(sample) { Class.new(sample.class) { def initialize = nil }.new },
    forced: ->(sample) { Class.instance_method(:allocate).bind_call(sample.class) },
    forced_new: ->(sample) { Class.instance_method(:new).bind_call(sample.class) },
    copied_class: ->(sample) { sample.class.dup.allocate }
  }.freeze

  def initialize
    @targets = instance_targets + class_targets
  end

  # How many seeds it takes to call every method.
  def round = @targets.size

  def endless?(text) = text.match?(/huge|liar|cycle|loop|meddl|walker|\.(step|produce|permutation|repeated|product)/)

  # Most calls differ in one place from the latest that the method accepted, and so get past its checks.
  def try(seed)
    @random = Random.new(seed)
    label, make, name, guises = @targets[seed * 7919 % round]
    accepted = nil
    CALLS.times do
      call = accepted && @random.rand(4).positive? ? vary(accepted) : invent
      guise = @random.rand(2).zero? ? :plain : pick(guises)
      change = pick(Meddler::CHANGES.keys)
      yield "#{guise} #{label}.#{name}#{call}, meddlers #{change}"
      Meddler.aim([])
      Meddler.change = Meddler::CHANGES[change]
      accepted = call if attempt { perform(GUISES[guise].call(make.call), name, call) }
    end
  end

  private

  def pick(choices) = choices[@random.rand(choices.size)]

  def instance_targets
    Samples::RECEIVERS.flat_map do |label, make|
      sample = make.call
      names = sample.methods - (label == "object" ? [] : Object.instance_methods - own_names(sample)) - LEFT_OUT
      names += INITIALIZERS.select { |name| sample.respond_to?(name, true) } + %i[dup clone inspect hash]
      names.uniq.sort.map { |name| [label, make, name, GUISES.keys] }
    end
  end

  def own_names(sample) = (sample.class.ancestors - Object.ancestors).flat_map { |owner| owner.instance_methods(false) }

  def class_targets
    classes = Samples::RECEIVERS.values.map { |make| make.call.class }.select(&:name).uniq
    owners = (MODULES + classes).map { |owner| [owner.name, -> { owner }, owner] }
    owners += (classes - [Class]).map { |owner| ["subclass(#{owner})", -> { Class.new(owner) }, owner] }
    owners.flat_map do |label, make, owner|
      names = owner.singleton_methods | (Class === owner ? %i[new allocate] : [])
      # File.new would take a number for one of the Supervisor's own descriptors.
      names -= LEFT_OUT + (owner == File ? %i[new] : [])
      names.sort.map { |name| [label, make, name, %i[plain]] }
    end
  end

  # Its description, and what makes it from the receiver.
  def argument
    case @random.rand(20)
    when 0..5 then pick(Samples::SMALL.to_a)
    when 6..7 then pick(Samples::SIZES.to_a)
    when 8..10 then ["meddler", -> { Meddler.new }]
    when 11 then ["itself", -> { Meddler.victims.first }]
    when 12 then ["its_like", -> { Meddler.victims.first.then { |it| Module === it ? Class.new : it.dup } }]
    when 13 then ["its_class.allocate", -> { Meddler.victims.first.class.allocate }]
    when 14 then argument.then { |text, make| ["liar(#{text})", -> { Liar.new(make.call) }] }
    when 15 then argument.then { |text, make| ["#{text}.class.allocate", -> { make.call.class.allocate }] }
    else pick(Samples::ARGUMENTS.to_a)
    end
  end

  def invent
    arguments = Array.new(pick([0, 1, 1, 1, 2, 2, 2, 3, 4])) { argument }
    Call.new(arguments, @random.rand(8).zero? ? { pick(KEYWORDS) => argument } : {}, pick([nil, argument]))
  end

  def vary(call)
    place = @random.rand(call.arguments.size + 1)
    return call.with(answer: pick([nil, argument, argument])) if place == call.arguments.size && @random.rand(2).zero?

    call.with(arguments: call.arguments.dup.tap { |arguments| arguments[place] = argument })
  end

  # Says whether it returned.
  def perform(receiver, name, call)
    Meddler.aim([receiver])
    values = call.arguments.map { |_, make| make.call }
    options = call.keywords.transform_values { |_, make| make.call }
    block = call.answer && block_giving(call.answer.last.call)
    Meddler.aim([receiver, *values])
    result = attempt { [receiver.__send__(name, *values, **options, &block)] }
    [*result, receiver].each { |object| attempt { examine(object) } }
    result
  ensure
    [receiver, *values].each { |object| attempt { object.close } if File === object || Dir === object }
  end

  def block_giving(value)
    calls = 0
    proc do
      raise Enough if (calls += 1) > 60

      Meddler.meddle if calls == 2
      value
    end
  end

  # Damage may show only when the object is next used.
  def examine(object)
    return if (String === object || Array === object) && object.size > 10_000
    return if Integer === object && object.bit_length > 10_000

    attempt { object.inspect }
    attempt { object.hash }
    attempt { object.size } if Enumerator === object
    attempt { object.first(3) } if Enumerable === object
    attempt { object.each_char { nil } } if String === object
  end

  def attempt
    yield
  rescue Exception
    nil
  end
end
