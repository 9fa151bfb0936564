# frozen_string_literal: true

require_relative "support/timing"

folder = File.join(ENV.fetch("TMPDIR", "/tmp"), "solder-benchmark-#{Process.pid}")
Dir.mkdir(folder)
path = File.join(folder, "lines")
null = File.open(File::NULL, "w")

Timing.each_size do |size|
  words = Timing.words(size)
  text = words.map { |word| "#{word} and the rest of a line\n" }.join
  File.write(path, text)
  Timing.time("File.read") { File.read(path) }
  Timing.time("File.write") { File.write(path, text) }
  Timing.time("File.foreach") { File.foreach(path) { |line| line } }
  Timing.time("File.readlines") { File.readlines(path, chomp: true) }
  Timing.time("IO#gets") { File.open(path) { |file| nil while file.gets } }
  Timing.time("IO#each_char") { File.open(path) { |file| file.each_char { |char| char } } }
  Timing.time("IO#puts") { words.each { |word| null.puts(word) } }
  Timing.time("IO#<<") { words.each { |word| null << word } }
  Timing.time("IO#each_line and String#to_i") { File.open(path) { |file| file.each_line(&:to_i) } }
  Timing.time("IO#read in parts") { File.open(path) { |file| nil while file.read(16) } }
  Timing.time("IO#getbyte") { File.open(path) { |file| nil while file.getbyte } }
  Timing.time("IO#getc") { File.open(path) { |file| nil while file.getc } }
  Timing.time("IO#each_byte") { File.open(path) { |file| file.each_byte { |byte| byte } } }
  Timing.time("IO#print") { words.each { |word| null.print(word, size) } }
  Timing.time("IO#printf") { words.each { |word| null.printf("%s %d", word, size) } }
  Timing.time("IO#putc") { words.each { |word| null.putc(word) } }
  Timing.time("File.join") { words.each { |word| File.join(folder, word) } }
  Timing.time("File.basename") { words.each { File.basename("/usr/share/doc/notes.txt", ".*") } }
  Timing.time("File.expand_path") { words.each { File.expand_path("../lib/a.rb", folder) } }
  Timing.time("File.fnmatch?") { words.each { |word| File.fnmatch?("*a*[b-k]", word) } }
  Timing.time("File.exist?") { words.each { File.exist?(path) } }
  Timing.time("ENV[]") { words.each { ENV.fetch("PATH", nil) } }
  Timing.time("Time.now") { words.each { Time.now } }
  Timing.time("Process.clock_gettime") { words.each { Process.clock_gettime(Process::CLOCK_MONOTONIC) } }
  time = Time.utc(2030, 1, 2, 3, 4, 5)
  Timing.time("Time#+ and #day") { size.times { |days| (time + days).day } }
  Timing.time("Time#-") { words.each { time - time } }
  Timing.time("Time.local") { words.each { Time.local(2030, 1, 2, 3, 4, 5) } }
  Timing.time("Time#strftime") { words.each { time.strftime("%Y-%m-%d %H:%M:%S %z") } }
end

file = File.open(path)
Timing.time("File.open and #close") { File.open(path).close }
Timing.time("IO#seek and #read") { file.seek(5) && file.read(4) }
Timing.time("IO#pread") { file.pread(4, 5) }
Timing.time("IO#eof?") { file.eof? }
Timing.time("IO#write and #flush") { null.write("text") && null.flush }
Timing.time("File.stat") { File.stat(path).size }
Timing.time("File.mtime") { File.mtime(path) }
Timing.time("File.dirname") { File.dirname(path) }
Timing.time("File.extname") { File.extname("notes.txt") }
Timing.time("File.realpath") { File.realpath(path) }
Timing.time("Dir.children") { Dir.children(folder) }
Timing.time("Dir.glob") { Dir.glob("#{folder}/**/l*s") }
Timing.time("Dir.pwd") { Dir.pwd }

File.delete(path)
Dir.rmdir(folder)
