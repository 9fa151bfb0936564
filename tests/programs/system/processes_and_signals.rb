# Children are forked and spawned with their own streams and settings, and signals reach their handlers.
Dir.chdir(ENV.fetch("TMPDIR"))
$stdout.sync = true

p `echo one; exit 3`, $?.exitstatus, system("true"), system("exit 1"), system("no-such-program"), $?.exitstatus
system({ "GREETING" => "hello", "HOME" => nil }, 'echo "$GREETING [$HOME]"')
Process.wait(spawn("sh", "-c", "pwd; umask; echo bad >&2", chdir: "/", umask: 0o27, out: "log", err: %i[child out]))
p File.readlines("log", chomp: true)
IO.popen(%w[tr a-z A-Z], "r+") do |io|
  io.puts "both ways"
  io.close_write
  p io.read
end
[-> { spawn("no-such-program") }, -> { system("exit 4", exception: true) }, -> { spawn("true", chdir: "missing") }].each do |bad|
  bad.call
rescue SystemCallError, RuntimeError => e
  p e
end

reader, writer = IO.pipe
p IO.select([reader], nil, nil, 0), reader.read_nonblock(1, exception: false)
child = fork do
  at_exit { writer.print " and goodbye" }
  writer.print "x" * 100_000
  exit 7
end
writer.close
p reader.read.then { |text| [text.size, text[-12..]] }, Process.wait2(child).last.exitstatus

reader, writer = IO.pipe
reader.close
begin
  writer.write("nobody listens")
rescue Errno::EPIPE => e
  p e.class
end

caught = []
p trap("USR1") { |number| caught << Signal.signame(number) }
Process.kill(:USR1, Process.pid)
p caught, trap("USR1", "DEFAULT").class
begin
  Process.kill("TERM", Process.pid)
  sleep 5
rescue SignalException => e
  p e, e.signo
end

child = spawn("sleep", "30")
Process.kill(:KILL, child)
p Process.wait2(child).last.then { |status| [status.signaled?, status.termsig, status.success?] }
exec "echo", "replaced; not by a shell"
