# Files past 4 GB, a full disk, short and interrupted writes, and what each way out flushes.
def try
  p yield
rescue SystemCallError => e
  p e
end

path = File.join(ENV.fetch("TMPDIR"), "file")
far = 5 << 30
File.open(path, "w+") do |file|
  file.seek(far)
  file << "tail\nmore\n"
  p file.size, file.pread(4, far), file.seek(-10, :END), file.gets, file.pos, file.sysseek(0, :END)
  p file.truncate(3 << 30), File.size(path), File.write(path, "yz", far), File.read(path, 5, far)
end

try { File.write("/dev/full", "x") }
try { File.open("/dev/full", "w") { |file| file.write("x" * 100_000) } }
File.open("/dev/full", "w").then { |file| %i[flush rewind close].each { |name| try { (file << "x").send(name) } } }
try { IO.pipe.then { |reader, writer| reader.close || writer.write("x") } }

trap("USR1") {}
reader, writer = IO.pipe
text = Random.new(1).bytes(1000) * 200
parent = Process.pid
$stdout.flush
child = fork do
  writer.close
  received = "".b
  received << reader.readpartial(30_001) while Process.kill("USR1", parent) && !reader.eof?
  exit!(received == text)
end
p writer.write(text), writer.close, Process.wait2(child).last.success?

{ ends: -> {}, exit: -> { exit 3 }, raise: -> { raise "x" }, exit!: -> { exit!(2) }, hook: -> { at_exit { raise "y" } },
  signal: -> { Process.kill("TERM", Process.pid) && sleep }, thread: -> { Thread.main.kill } }.each do |name, way|
  $stdout.flush
  child = fork do
    $stderr.reopen(File::NULL)
    File.open(path, "w") << "kept"
    way.call
  end
  status = Process.wait2(child).last
  p [name, File.read(path), status.exitstatus, status.termsig]
end
