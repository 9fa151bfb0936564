named = Object.new
def named.to_str = "TERM"

[Object.new, nil, [], :INT, "SIGHUP", named, 2, "-INT", "NONE"].each do |signal|
  error = SignalException.new(signal)
  p [error.signo, error.message]
rescue ArgumentError, TypeError => e
  p e
end
