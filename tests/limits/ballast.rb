# frozen_string_literal: true

# Buffers that are never written take all but 20 MB of the address space, since a limit on the process would starve
# QEMU too. The error is not named, since that would give a program polls.
spare = String.new(capacity: 20_000_000)
BALLAST = [200_000_000, 10_000_000].each_with_object([]) do |capacity, buffers|
  loop { buffers << String.new(capacity:) }
rescue Exception
  next
end
spare.replace("")
