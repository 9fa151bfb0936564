class Slower
  sleep 0.02
  def self.ready = :ready
end
