# frozen_string_literal: true

# Allocates so many gigabytes with 20 MB live, then holds 250 MB and drops them. Prints the resident megabytes.
def report(moment) = puts("#{moment}: #{File.read("/proc/self/status")[/VmRSS:\s*(\d+)/, 1].to_i / 1024}")

# Of a thousand bytes on average, in many sizes.
def churn(live, count)
  count.times { |index| live[index * 7919 % live.size] = [index, "x" * (index * 31 % 1800), index * 0.5] }
end

def hold
  held = Array.new(250_000) { "y" * 1000 }
  report("at the peak")
  held.clear
end

count = (Float(ARGV.fetch(0, 1)) * 1_000_000).to_i
live = Array.new(20_000)
churn(live, count / 4)
report("after a quarter")
churn(live, count * 3 / 4)
report("at the end")
hold
GC.start
churn(live, 100_000)
report("after the peak")
