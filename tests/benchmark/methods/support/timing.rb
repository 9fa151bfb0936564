# frozen_string_literal: true

# Times the cases of one file, and prints a line for each case and size: its name, the size, the nanoseconds that a call
# takes, and whether its speed is judged. The program's argument, if any, picks the cases whose names contain it.
module Timing
  SIZES = [10, 1000, 16_000].freeze
  BATCH_SECONDS = 0.004
  BATCHES = 3

  class << self
    def each_size(sizes = SIZES, growth_only: false)
      @growth_only = growth_only
      sizes.each { |size| yield @size = size }
      @size = @growth_only = nil
    end

    # Keeping the block and its result in variables stops a compiler from moving or dropping the call.
    def time(name, &block)
      return unless name.include?(ARGV.fetch(0, ""))

      @block = block
      batch(count = 1)
      count *= 4 while (first = batch(count)) < BATCH_SECONDS
      best = [first, *Array.new(BATCHES - 1) { batch(count) }].min
      puts [name, @size || 1, (best * 1e9 / count).ceil, @growth_only ? "growth" : "speed"].join("\t")
    end

    # The numbers below `size`, in the same scattered order on every run.
    def numbers(size) = (0...size).to_a.shuffle(random: Random.new(size))

    def words(size) = numbers(size).map { |number| "word#{number}" }

    private

    def batch(count)
      start = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
      @result = @block.call while (count -= 1) >= 0
      Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - start
    end
  end
end
