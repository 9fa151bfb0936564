# frozen_string_literal: true

module Parfait
  # The collector's state as Ruby values.
  module HeapReport
    signature %i[word], :value, inline: true
    def self.count(offset) = Integers.from_unsigned(State.get(offset))

    def self.seconds = Risc.box(Risc.peek_double(Risc.state + State::COLLECTION_SECONDS))
    def self.collections = count(State::MINOR_COUNT) + count(State::FULL_COUNT)

    def self.statistics
      Runs.close_all
      young = count(State::YOUNG_OBJECTS)
      old = count(State::OLD_OBJECTS)
      allocated = Risc.box(Risc.peek_double(Risc.state + State::EARLIER_OBJECTS)).to_i + young
      { count: collections, time: (seconds * 1000).to_i, heap_allocated_pages: count(State::USED_BYTES) / Page::BYTES,
        heap_empty_pages: count(State::IDLE_BYTES) / Page::BYTES, heap_live_slots: old + young, heap_marked_slots: old,
        total_allocated_objects: allocated, total_freed_objects: allocated - old - young,
        minor_gc_count: count(State::MINOR_COUNT), major_gc_count: count(State::FULL_COUNT), old_objects: old }
    end

    # One of the facts, all of them, or all of them added to a Hash.
    def self.answer(facts, wanted)
      return facts if wanted.nil?
      return wanted.merge!(facts) if Hash === wanted
      raise TypeError, "non-hash or symbol given" unless Symbol === wanted

      facts.fetch(wanted) { raise ArgumentError, "unknown key: #{wanted}" }
    end

    # Sets a flag of the state, and gives what it was.
    signature %i[word value], :value, inline: false
    def self.switch(offset, on)
      before = State.get(offset) != 0
      State.set(offset, on ? Risc.word(1) : Risc.word(0))
      before
    end
  end
end

# The garbage collector.
module GC
  def self.start(full_mark: true, immediate_mark: true, immediate_sweep: true) # rubocop:disable Lint/UnusedMethodArgument
    kind = full_mark ? Risc.word(Collector::FULL) : Risc.word(Collector::MINOR)
    Stacks.on_system(Risc.code(:Collector, :collect_on_request), kind)
    Finalizers.run_due
    nil
  end

  def garbage_collect(**options) = GC.start(**options)

  def self.count = HeapReport.collections
  def self.stat(wanted = nil) = HeapReport.answer(HeapReport.statistics, wanted)
  def self.total_time = (HeapReport.seconds * 1e9).to_i
  def self.enable = HeapReport.switch(State::DISABLED, false)
  def self.disable = HeapReport.switch(State::DISABLED, true)
  def self.stress = State.get(State::STRESS) != 0 && (@stress || true)

  def self.stress=(flags)
    @stress = flags
    HeapReport.switch(State::STRESS, flags)
    Runs.close_all
    flags
  end

  def self.config(**settings)
    raise ArgumentError, 'Attempting to set read-only key "Implementation"' if settings.key?(:implementation)
    unless settings.fetch(:rgengc_allow_full_mark, true)
      raise NotImplementedError, "solder cannot turn off full collections"
    end

    { rgengc_allow_full_mark: true, implementation: "default" }
  end

  # Time is measured either way, since that costs two clock readings a collection.
  def self.measure_total_time = !@unmeasured

  def self.measure_total_time=(wanted)
    @unmeasured = !wanted
    wanted
  end
end
