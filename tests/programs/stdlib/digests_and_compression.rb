# Digests and checksums have their standard values, and compression gives zlib's own bytes and reads them back.
require "digest"
require "zlib"
require "stringio"
require "cgi/escape"
require "pathname"

text = (1..400).map { |number| "line #{number * number} of größe\n" }.join
%w[MD5 SHA1 SHA256 SHA384 SHA512].each do |name|
  puts Digest(name).hexdigest(""), Digest(name).new.update(text[0, 55]).update(text[55, 200]).base64digest
end

p Zlib.crc32(text), Zlib.adler32(text)
[0, 1, 6, 9].each do |level|
  packed = Zlib.deflate(text, level)
  stream = Zlib::Inflate.new
  p [packed.size, Zlib.crc32(packed), packed.scan(/.{1,99}/mn).map { |part| stream.inflate(part) }.join == text.b]
end
Zlib::GzipReader.wrap(StringIO.new(Zlib.gzip(text))) { |file| p file.gets, file.read(4), file.readlines.size, file.eof? }
[-> { Zlib.inflate("plain") }, -> { Zlib.inflate(Zlib.deflate(text).chop) }, -> { Zlib.gunzip(Zlib.gzip("a").succ) }].each do |bad|
  bad.call
rescue Zlib::Error => e
  p e
end

p CGI.escape("a b&ü"), CGI.unescape("a+%C3%BC"), CGI.escapeHTML(%(<a href="x">'&)), CGI.unescapeHTML("&lt;&#x263a;&nbsp;")
path = Pathname("/usr/./lib") + "../share/doc.txt"
p path, path.cleanpath.relative_path_from("/usr/lib/x"), path.sub_ext(".md").basename, Pathname("a/b").ascend.to_a
