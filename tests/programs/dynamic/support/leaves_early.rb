class Partial
  def before = :before
end
return if ARGV.empty?

class Partial
  def after = :after
end

class Skipped; end
