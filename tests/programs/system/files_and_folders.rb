# Files are opened, read, written, named, linked, listed and matched, and failures have CRuby's messages.
def attempt
  p yield
rescue SystemCallError, IOError, ArgumentError => e
  puts "#{e.class}: #{e.message}"
end

Dir.chdir(ENV.fetch("TMPDIR"))
%w[a a/b .hidden].each { |name| Dir.mkdir(name) }
%w[a.c b.rb a/z.rb a/y.c a/b/q.c .hidden/k.c é.txt].each { |name| File.write(name, name) }
File.symlink("a", "link")
%w[*.{rb,c} **/*.{rb,c} **/ .* */y.c a//* [a-b].* {a,link}/b/ ?.txt].each { |pattern| p Dir[pattern] }
p Dir.glob("**/*.c", File::FNM_DOTMATCH), Dir.glob("*", base: "a"), Dir.children("a").sort, Dir.empty?("a")
p File.fnmatch?("**/b/*", "a/b/q.c", File::FNM_PATHNAME), File.fnmatch?("*", ".x"), File.fnmatch?("[^a-c]\\*", "d*")
p File.readlink("link"), File.realpath("link/b/../y.c").delete_prefix(Dir.pwd), File.ftype("link"), File.directory?("link")

["", "/", "//a//b//", "a.b.", ".a.b", "a/.."].each do |path|
  p [File.basename(path, ".*"), File.extname(path), File.dirname(path), File.expand_path(path, "/x"), File.join(path, "/c")]
end

File.open("text", "w+", 0o640) do |file|
  file.puts "one", ["two\r", "größe"]
  file.printf("%03d", 7)
  file.rewind
  p file.gets, file.gets(chomp: true), file.read(3), file.pos, file.readlines, file.lineno, file.eof?
  file.pos = 8
  p file.getc, file.getc, file.getc, file.ungetc("ü"), file.gets(2), file.pread(2, 1)
  file.seek(1)
  file.write("N")
  file.truncate(3)
  p file.size, file.flock(File::LOCK_EX), File.open("text") { |other| other.flock(File::LOCK_EX | File::LOCK_NB) }
end
File.chmod(0o604, "text")
File.utime(0, Time.utc(2040, 1, 2, 3, 4, 5.25r), "text")
p File.read("text"), File.stat("text").mode.to_s(8), File.mtime("text").utc, File.world_readable?("text")

# Offsets beyond 32 bits, in a sparse file.
File.open("large", "w+b") do |file|
  file.seek(5_000_000_000)
  file.write("end")
  p file.pos, file.size, file.pread(4, 4_999_999_999), file.truncate(2**32 + 1), File.size("large")
end
p File.delete("large"), File.rename("text", "moved"), IO.copy_stream("moved", "copy"), File.identical?("a", "link")

attempt { File.read("missing") }
attempt { File.read("a") }
attempt { File.open("copy", "wx") }
attempt { File.rename("missing", "other") }
attempt { Dir.rmdir("a") }
attempt { File.open("copy") { |file| file.write("x") } }
attempt { File.open("copy", &:itself).read }
attempt { File.exist?("a\0") }
attempt { File.write("/dev/full", "x") }

# Files that nobody closes give their descriptors back.
Process.setrlimit(:NOFILE, 64)
p 300.times.sum { File.open("copy").read.size + Dir.new("a").children.size }
