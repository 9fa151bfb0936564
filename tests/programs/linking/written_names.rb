# Names that are written in part, or in a list, are still known to the linker.
STEPS = %i[succ pred bit_length].freeze
p STEPS.map { |step| 8.public_send(step) }, %i[abs chr].to_h { |name| [name, 65.send(name)] }
p(%w[up down swap].map { |way| "aB".send("#{way}case") }, %w[length].map { |kind| 2.send(:"bit_#{kind}") })
p [4, 9].map(&Integer.method(:sqrt)), [1].map(&proc { |one| one + 1 })
