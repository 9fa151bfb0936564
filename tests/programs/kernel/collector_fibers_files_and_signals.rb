# The parts of the runtime that lean on the kernel, which an emulator of single programs only imitates.
folder = File.join(ENV.fetch("TMPDIR", "/"), "work")
Dir.mkdir(folder)

kept = Array.new(50) { |index| "kept #{index}" }
collections = GC.count
large = nil
3000.times do |round|
  kept[round % 50] = "#{round} #{"x" * 5000}"
  large = Array.new(100_000, round) if round % 300 == 0
end
GC.start
p GC.count > collections + 1, kept.sum(&:to_i), large.sum

def descend(depth) = depth == 0 ? Fiber.yield(:bottom) : descend(depth - 1) + 1
fibers = Array.new(20) { |index| Fiber.new { descend(index * 40) } }
p fibers.map(&:resume).uniq
GC.start
p fibers.sum { |fiber| fiber.resume(1) }

def forever = forever + 1
begin
  forever
rescue SystemStackError => e
  p e.class
end

path = File.join(folder, "data")
File.open(path, "w+") do |file|
  file.write("first\nsecond\n")
  file.seek(5_000_000_000)
  p file.pos
  file.pwrite("far", 4_294_967_300)
  p file.size, file.pread(3, 4_294_967_300)
  file.truncate(6)
end
File.rename(path, "#{path}.old")
File.symlink("data.old", path)
p File.read(path), File.size(path), File.symlink?(path), Dir.children(folder).sort
p (File.mtime(path) - Time.now).abs < 600
begin
  File.read(File.join(folder, "missing"))
rescue SystemCallError => e
  p e.class
end

caught = []
trap("USR1") { |signal| caught << Signal.signame(signal) }
Fiber.new do
  Process.kill("USR1", Process.pid)
  sleep 0.01 while caught.empty?
end.resume
p caught

reader, writer = IO.pipe
$stdout.flush
child = fork do
  trap("TERM") { exit!(5) }
  writer.puts "ready"
  total = 0.0
  loop { total += [1.5].sum }
end
p reader.gets
Process.kill("TERM", child)
p Process.wait2(child)[1].exitstatus
exit 3
