# A signal that is left to its default is an exception, even in a loop that makes no system call.
trap("TERM", "DEFAULT")
at_exit { puts "at exit" }
begin
  spawn("kill", "-TERM", Process.pid.to_s)
  print "" while true
ensure
  p $!
end
